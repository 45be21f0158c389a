"""A folder for each exercise, with a file each for its statement, starter and solution."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from typing import NamedTuple

from kcportal.common.errors import Refused
from kcportal.common.sheets import words_of
from kcportal.exchange.formats.documents.includes import Files, text_of
from kcportal.exchange.formats.documents.tree import Box, Listing, Mode, Node, Page, Section
from kcportal.exchange.formats.layout import in_teaching_order, readable
from kcportal.exchange.formats.markup import from_json
from kcportal.exchange.formats.source import language_of_file
from kcportal.exchange.formats.stubs import is_stub, is_test_code
from kcportal.exchange.formats.wording import names_a_solution
from recommender.syntax import BY_SUFFIX

_STATEMENTS = "description task problem statement instructions exercise assignment readme".split()
_STATEMENT_SUFFIXES = (".md", ".markdown", ".rst", ".html")
_TESTS = {"test", "tests", "testing", "spec", "evaluation", "preparation", "checks", "workdir"}
_MOST_FILES = 60


class Folder(NamedTuple):
    path: PurePosixPath
    statement: PurePosixPath
    solutions: list[PurePosixPath]
    starters: list[PurePosixPath]
    files: list[PurePosixPath]  # all of them


def folder_of(statement: PurePosixPath) -> PurePosixPath:
    """The folder that a statement describes. It may have one of its own inside that."""
    return (
        statement.parent.parent
        if statement.parent.name.casefold() == "description"
        else statement.parent
    )


def exercise_folders(files: Files) -> Iterator[Folder]:
    statements = defaultdict(list)
    for path in files:
        if path.suffix.lower() in _STATEMENT_SUFFIXES and _rank(path) is not None:
            statements[folder_of(path)].append(path)
    below = defaultdict(list)
    for path in files:
        for folder in statements.keys() & set(path.parents):
            below[folder].append(path)
    outer = {parent for folder in statements for parent in folder.parents}
    for folder in in_teaching_order(statements.keys() - outer):
        statement = min(statements[folder], key=lambda path: (_rank(path), path))
        with suppress(Refused):  # the file's own reader says why
            if len(below[folder]) <= _MOST_FILES and (
                found := _sorted(folder, statement, below[folder], files)
            ):
                yield found


def _rank(path: PurePosixPath) -> int | None:
    """How surely a file is a statement, from 0. None if it is not named like one."""
    first = "".join(words_of(path.name)[:1])
    return (
        _STATEMENTS.index(first)
        if first in _STATEMENTS and not names_a_solution(path.stem)
        else None
    )


def _sorted(
    folder: PurePosixPath, statement: PurePosixPath, paths: list[PurePosixPath], files: Files
) -> Folder | None:
    found = Folder(folder, statement, [], [], paths)
    others: list[PurePosixPath] = []
    for path in in_teaching_order(paths):
        name = str(path.relative_to(folder).with_suffix(""))
        is_program = files[path].suffix in BY_SUFFIX
        if not _TESTS.isdisjoint(words_of(name)) or (
            is_program and is_test_code(text_of(files[path]))
        ):
            continue
        if names_a_solution(name) and (is_program or path.suffix == ".md"):
            found.solutions.append(path)
        elif is_program:
            code = text_of(files[path])
            is_a_stub = is_stub(code, language_of_file(files[path].suffix, code))
            (found.starters if is_a_stub else others).append(path)
        elif files[path].suffix == ".ipynb":
            return None
    # Several solutions or stubs with names of their own are several exercises.
    in_a_project = any(
        path.name in ("pom.xml", "build.gradle", "Makefile", "CMakeLists.txt") for path in paths
    )
    names = [{_bare(path) for path in each} - {""} for each in (found.solutions, found.starters)]
    if not in_a_project and (max(map(len, names)) > 1 or len(others) > 3):
        return None
    if others and not found.solutions:
        return None
    # Whatever is not named as the solution, and has a namesake that is, is what students get.
    found.starters.extend(
        path for path in others if _bare(path) in {*names[0], "source", "starter"}
    )
    return found if found.solutions or found.starters else None


def _bare(path: PurePosixPath) -> str:
    """A file's name without what tells versions apart, as in `sum_solution_b`."""
    words = words_of(path.name.partition(".")[0])
    own = (word for word in words if len(word) > 1 and not names_a_solution(word))
    return "".join(own).rstrip("0123456789")


def page_of(folder: Folder, files: Files, read: Callable[[PurePosixPath], list[Node]]) -> Page:
    """The folder as a page with one exercise. `read` gives the nodes of a file of prose."""
    nodes = read(folder.statement)
    title = title_beside(folder.path, files)
    if nodes and isinstance(first := nodes[0], Section):
        title = title or first.title
        nodes = [*first.children, *nodes[1:]]
    programs = [path for path in folder.solutions if files[path].suffix in BY_SUFFIX]
    explained = [node for path in folder.solutions if path not in programs for node in read(path)]
    parts = [
        Box("starter", children=_listing(folder.starters, files)),
        Box("solution", children=_listing(programs, files) or explained),
    ]
    exercise = Box("exercise", title or readable(folder.path.name), children=[*nodes, *parts])
    return Page(folder.statement, [exercise])


def _listing(paths: Sequence[PurePosixPath], files: Files) -> list[Node]:
    """The files as one program. Of two versions of one file, the first stands for both."""
    distinct = list({_bare(path): path for path in reversed(paths)}.values())[::-1]
    if not distinct:
        return []
    code = "\n\n".join(text_of(files[path]).strip("\n") for path in distinct)
    return [Listing(code, language_of_file(files[distinct[-1]].suffix, code), mode=Mode.EDITOR)]


def title_beside(folder: PurePosixPath, files: Files) -> str:
    """The name that a platform's settings file gives a folder."""
    with suppress(Refused, LookupError, TypeError, AttributeError, StopIteration):
        names = from_json(text_of(files[folder / "config.json"]))["description"]["names"]
        return str(names.get("en") or next(iter(names.values())))
    return ""

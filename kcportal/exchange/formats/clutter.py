"""Files that lie among a course's programs, and are none of them."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import PurePosixPath

from kcportal.common.errors import Refused
from kcportal.exchange.formats.stubs import is_test_code
from kcportal.uploads.files import File
from recommender.syntax import BY_SUFFIX

Files = Mapping[PurePosixPath, File]

_BY_PATH = {
    "It is an installed package.": r"(^|/)(\.?venv|env|site-packages|node_modules)/",
    "It is a checkpoint of a notebook.": r"(^|/)\.ipynb_checkpoints/",
    "It is something that a tool left behind.": r"(^|/)(__MACOSX/|__pycache__/|\.[^/]|~\$"
    r"|(_build|_static|_site|CMakeFiles)/)",
    "It only marks or builds a package.": r"\.(config|min)\.[cm]?js$"
    r"|(^|/)((__init__|setup|conftest)\.py|(package|module)-info\.java)$"
    r"|(^|/)(pom\.xml|package(-lock)?\.json)$",
}
_TEST_NAME = re.compile(
    r"^test_(.+)|(.+?)(?:_tests?|Tests?|\.spec|\.test)$|^Test(.*)|^test(?:s|ing|er)?$"
)
_TEST_FOLDERS = {"test", "tests", "__tests__"}
_CHECKS = re.compile(r"assert|expect\(|REQUIRE", re.IGNORECASE)
_IMPORT = re.compile(r"^(?:from|import) [\w.]*?(\w+)(?= |$)", re.MULTILINE)
_BUILDS_A_BOOK = re.compile(
    r"^(import|from) (sphinx|paver|runestone|docutils|nbformat|nbconvert|pretext|mkdocs)"
    r"|^(html_theme|master_doc) =|\bmarkdown\b|\.(md|rst|ipynb)\b[$\"'/]",
    re.MULTILINE,
)
_TOOL_FOLDERS = {
    "bin",
    "build",
    "scripts",
    "utils",
    "generators",
    "jb",
    "latex",
    "tools",
    "plugins",
    "pretext",
    "assets",
    "static",
}
_ABOUT = re.compile(
    r"contributing|licen[sc]e|change ?log|code_of_conduct|security|summary|authors|to.?do|roadmap"
)
_STUDENTS_FOLDERS = {"submitted", "autograded", "feedback"}
_DATA = re.compile(r'"[^"\n]*"|`[^`]*`|\w+:|true|false|[\d\s,:.{}[\]-]+')
_SAMPLED_BYTES = 1024**2


def left_out(path: PurePosixPath) -> str | None:
    return next((why for why, pattern in _BY_PATH.items() if re.search(pattern, str(path))), None)


def is_named_as_a_test(path: PurePosixPath) -> bool:
    return bool(_TEST_NAME.match(path.stem)) or _is_among_tests(path)


def tests_among(files: Files, other_activities: int) -> set[PurePosixPath]:
    """The files that are tests. A name is not enough: a lesson may be called `test_loops.py`."""
    programs = [p for p, file in files.items() if file.suffix in BY_SUFFIX and not left_out(p)]
    suspects = {path for path in programs if is_named_as_a_test(path)}
    subjects = {path.stem for path in programs if path not in suspects}
    is_the_courses_habit = 2 * len(suspects) > len(programs) + other_activities > 1

    def is_a_test(path: PurePosixPath) -> bool:
        code = _text(files[path])
        name = _TEST_NAME.match(path.stem)
        is_only_named_so = path.stem in ("test", "tests", "testing", "tester") and subjects
        if (
            _is_among_tests(path)
            or is_only_named_so
            or (is_test_code(code) and not is_the_courses_habit)
        ):
            return True
        tested = {*(name.groups() if name else ()), *_IMPORT.findall(code)}
        return bool(tested & subjects and _CHECKS.search(code))

    return set(filter(is_a_test, suspects))


def build_code_among(files: Files, language: str) -> set[PurePosixPath]:
    """The files that make the pages or the site of a book in this language."""

    def mentions_the_build(path: PurePosixPath) -> bool:
        return bool(_BUILDS_A_BOOK.search(_text(files[path])))

    programs = [path for path, file in files.items() if file.suffix in BY_SUFFIX]
    by_folder = Counter(path.parent for path in programs)
    tools = Counter(path.parent for path in programs if mentions_the_build(path))
    # Where a good part of a folder works on the book, the rest of it serves that.
    toolboxes = {
        folder for folder in tools if folder.name and 4 * tools[folder] >= by_folder[folder]
    }

    def builds(path: PurePosixPath) -> bool:
        own = BY_SUFFIX[files[path].suffix].name
        is_site_code = own in ("javascript", "python") and language not in (own, "")
        is_tool = not path.parent.name or not _TOOL_FOLDERS.isdisjoint(path.parent.parts)
        return (
            is_site_code
            or is_tool
            or not toolboxes.isdisjoint(path.parents)
            or mentions_the_build(path)
        )

    return set(filter(builds, programs))


def data_among(files: Files) -> set[PurePosixPath]:
    """The long programs that are nearly all strings and numbers, which a book's listings load."""

    def is_data(file: File) -> bool:
        code = _text(file)
        return len(code) > 2000 and sum(map(len, _DATA.findall(code))) > 0.85 * len(code)

    return {path for path, file in files.items() if file.suffix in BY_SUFFIX and is_data(file)}


def students_copies(files: Files) -> set[PurePosixPath]:
    """What nbgrader and Otter hand out and collect. The teacher's copy is beside those folders."""
    folders = {parent for path in files if path.suffix == ".ipynb" for parent in path.parents}
    copies = {
        folder
        for folder in folders
        if folder.name in _STUDENTS_FOLDERS
        or (folder.name == "release" and folder.with_name("source") in folders)
        or (folder.name == "student" and folder.with_name("autograder") in folders)
    }
    return {path for path in files if not copies.isdisjoint(path.parents)}


def is_about_the_repository(files: Files, pages: Collection[PurePosixPath]) -> set[PurePosixPath]:
    """Whether a file describes the repository.

    A README is a lesson only where it has its folder to itself.
    """
    programs = (path for path, file in files.items() if file.suffix in (*BY_SUFFIX, ".ipynb"))
    with_programs = {folder for path in programs for folder in path.parents}
    described = {path.parent.parent for path in pages if path.parent.name == "description"}
    return {
        path
        for path in pages
        if _ABOUT.fullmatch(path.stem.casefold())
        or (path.stem.casefold() == "readme" and path.parent in with_programs | described)
    }


def _is_among_tests(path: PurePosixPath) -> bool:
    return not _TEST_FOLDERS.isdisjoint(part.casefold() for part in path.parent.parts)


def _text(file: File) -> str:
    with suppress(Refused):  # its reader will say why
        return file.text(_SAMPLED_BYTES)
    return ""

"""Jupyter notebooks: exercises become challenges, and the rest is split at headings."""

import re
from collections.abc import Iterator
from typing import Any

from kcportal.common.errors import Refused
from kcportal.exchange.formats import graded_cells
from kcportal.exchange.formats.books import markdown
from kcportal.exchange.formats.books.activities import Names, challenge_of
from kcportal.exchange.formats.books.blocks import (
    Block,
    ExerciseEnd,
    ExerciseStart,
    Heading,
    Listing,
    Page,
    Prose,
    SolutionStart,
)
from kcportal.exchange.formats.books.exercises import EXERCISE_TITLE, Exercise, with_exercises
from kcportal.exchange.formats.columns import Columns
from kcportal.exchange.formats.layout import readable
from kcportal.exchange.formats.magics import without_magics
from kcportal.exchange.formats.markup import from_json, laid_out_as
from kcportal.exchange.formats.pairs import is_one_of_a_pair_by_name
from kcportal.exchange.records import Item, Skip
from kcportal.exchange.stubs import TO_DO, is_broken
from kcportal.exchange.titles import plain_title, says_nothing
from kcportal.uploads.files import File
from recommender.syntax import language_named
from recommender.syntax.source import MAX_CHARACTERS, unify_line_ends

_SET_UP = re.compile(r"\s*(#|import |from |$)")
_DOWNLOAD = re.compile(r"\burlretrieve\b")
_HIDING_TAGS = {"remove-cell", "remove_cell", "remove-input"}
_OTTER = re.compile(
    r"(?:```otter\s*)?# (BEGIN|END) (QUESTION|SOLUTION|TESTS)|(```otter\s*)?# ASSIGNMENT"
)
_EXPLAINS = re.compile(r"algorithm|approach|explanation", re.IGNORECASE)


def read(file: File, columns: Columns) -> Iterator[Item | Skip]:
    with laid_out_as("a notebook"):
        notebook = from_json(file.text())
        reader = _Cells(_language(notebook.get("metadata", {})))
        blocks = [block for cell in _cells(notebook) for block in reader.blocks_of(cell)]
    if is_one_of_a_pair_by_name(file.path):
        blocks = _as_one_exercise(blocks, readable(file.path.stem))
    page = Page(file.path, blocks)
    for each in _activities(page, reader.language):
        if isinstance(each, Item):
            each = each._replace(fields={**each.fields, "chapter": plain_title(page.title)})
        yield each
    yield from reader.skipped


def _language(metadata: dict[str, Any]) -> str:
    kernel = metadata.get("kernelspec", {})
    name = kernel.get("language") or metadata.get("language_info", {}).get("name") or "python"
    if not (language := language_named(name)):
        raise Refused(f"Its language, {name[:40]}, is not supported.")
    return language.name


def _cells(notebook: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """A notebook's cells, in any of its formats.

    Format 3 has worksheets, cells for headings, and code under `input`.
    """
    for sheet in notebook.get("worksheets", [notebook]):
        for cell in sheet["cells"]:
            text = "".join(cell["input"] if "input" in cell else cell["source"])
            kind = cell["cell_type"]
            if kind == "heading":
                kind, text = "markdown", f"{'#' * min(cell['level'], 6)} {text}"
            text = unify_line_ends(text)[: MAX_CHARACTERS + 1]
            yield {**cell.get("metadata", {}), "kind": kind, "text": text}


class _Cells:
    def __init__(self, language: str) -> None:
        self.language = language
        self.skipped: list[Skip] = []
        self._heading = ""
        self._above: list[Block] = []  # the latest Markdown cell, below its last heading
        self._otter_region = ""

    def blocks_of(self, cell: dict[str, Any]) -> Iterator[Block]:
        text = cell["text"]
        grading = cell.get("nbgrader", {})
        if cell["kind"] != "code" and (marker := _OTTER.match(text)):
            self._otter_region = marker[2] if marker[1] == "BEGIN" else ""
        elif self._otter_region == "TESTS":
            return
        elif cell["kind"] == "markdown":
            if not grading.get("solution") and self._otter_region != "SOLUTION":
                yield from self._markdown(graded_cells.without_answers(text))
        elif cell["kind"] == "code" and text.strip():
            code = without_magics(text) if self.language == "python" else text
            # A book's own magic may announce that the cell fails.
            if not (text.startswith("%%") and is_broken(code, self.language)):
                yield from self._code(code, grading, set(cell.get("tags", [])))

    def _markdown(self, text: str) -> Iterator[Block]:
        self._above = []
        for block in markdown.blocks_of(text):
            if isinstance(block, Listing):
                block = Prose(f"```\n{block.code}\n```")  # only cells are programs
            if isinstance(block, Heading):
                self._heading = plain_title(block.text)
                self._above = []
            elif isinstance(block, Prose):
                block = Prose(block.text)
                self._above.append(block)
            yield block

    def _code(self, code: str, grading: dict[str, Any], tags: set[str]) -> Iterator[Block]:
        name = str(grading.get("grade_id", ""))
        is_marked = graded_cells.has_answers(code)
        if (
            grading.get("solution")
            and not is_marked
            and ("checksum" in grading or TO_DO.search(code))
        ):
            self.skipped.append(Skip(name or self._heading, "It is a student's copy."))
        elif grading.get("solution") or is_marked or self._otter_region == "SOLUTION":
            solution, starter = graded_cells.solution_and_starter(code)
            is_named = name and not name.startswith("cell-") and not says_nothing(self._heading)
            title = f"{self._heading}: {name}" if is_named else self._heading
            yield ExerciseStart(title, name or self._heading, is_graded=True)
            yield from self._above
            yield Listing(starter, is_starter=True)
            yield SolutionStart()
            yield Listing(solution, is_cell=True)
            yield ExerciseEnd()
        elif grading.get("grade") or "BEGIN HIDDEN TESTS" in code:
            self.skipped.append(Skip(name or self._heading, "It is a test."))
        elif "solution" in tags:
            yield SolutionStart()
            yield Listing(code.rstrip(), is_cell=True)
        elif not _DOWNLOAD.search(code):
            yield Listing(code.rstrip(), is_cell=True, is_hidden=bool(tags & _HIDING_TAGS))


def _as_one_exercise(blocks: list[Block], name: str) -> list[Block]:
    """Read a whole notebook as one exercise.

    A notebook such as `sum_solution` is about one problem, whatever its headings.
    """
    headings = [(at, block.text) for at, block in enumerate(blocks) if isinstance(block, Heading)]
    problems = [(at, text) for at, text in headings if EXERCISE_TITLE.match(text)]
    if len(problems) > 1 or any(isinstance(block, ExerciseStart) for block in blocks):
        return blocks
    start, title = next(iter(problems or headings), (-1, name))
    rest = blocks[start + 1 :]
    explains = (isinstance(each, Heading) and _EXPLAINS.match(each.text) for each in rest)
    if (at := next((at for at, does in enumerate(explains) if does), None)) is not None:
        # What it explains stays out of the statement, and its cells are judged one by one.
        rest = rest[:at] + [block for block in rest[at:] if isinstance(block, Listing)]
    return [ExerciseStart(title), *rest]


def _activities(page: Page, language: str) -> Iterator[Item | Skip]:
    names = Names(page)
    heading = readable(page.path.stem)
    section: list[Prose | Listing] = []
    challenges: list[Item | Skip] = []
    for part in (*with_exercises(page.blocks), Heading(0, "")):
        if isinstance(part, Heading):
            yield from _example(heading, section, names, language)
            yield from challenges
            heading = plain_title(part.text)
            section = []
            challenges = []
        elif not isinstance(part, Exercise):
            section.append(part)
        else:
            challenges.append(challenge_of(part, heading, language, names))


def _example(
    title: str, section: list[Prose | Listing], names: Names, language: str
) -> Iterator[Item | Skip]:
    code = "\n\n".join(
        block.code for block in section if isinstance(block, Listing) and not block.is_hidden
    )
    if not all(map(_SET_UP.match, code.split("\n"))):
        last = max(at for at, block in enumerate(section) if isinstance(block, Listing))
        statement = "\n\n".join(block.text for block in section[:last] if isinstance(block, Prose))
        fields = {"title": title, "statement": statement, "code": code, "language": language}
        yield names.item(title, fields)
    elif code:
        yield Skip(title, "It holds only imports and magics.")

"""A module for each format, and the way from a heap of files to the module for each."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from kcportal.common.errors import PastLimit, Refused
from kcportal.common.text import counted, listed, one_line
from kcportal.exchange.formats import (
    books,
    clutter,
    coderunner,
    exercism,
    json_rows,
    layout,
    notebook,
    pairs,
    prairielearn,
    source,
    table,
)
from kcportal.exchange.formats.columns import Columns
from kcportal.exchange.formats.headers import with_headers_joined
from kcportal.exchange.formats.projects import BUILD_FILES, with_projects_joined
from kcportal.exchange.records import Item, KeyFrom, Reading, Skip, check_items
from kcportal.uploads.files import File
from recommender.model import Progress, no_progress, within
from recommender.syntax import BY_SUFFIX, LANGUAGES

Reader = Callable[[File, Columns], Iterator[Item | Skip]]

# Formats that take a whole folder, and formats that take a file.
REPOSITORIES = (exercism, prairielearn)
READERS: dict[str, Reader] = {
    **dict.fromkeys(BY_SUFFIX, source.read),
    ".ipynb": notebook.read,
    ".csv": table.read_text,
    ".tsv": table.read_text,
    ".xlsx": table.read_workbook,
    ".json": json_rows.read,
    ".jsonl": json_rows.read,
    ".ndjson": json_rows.read,
    ".xml": coderunner.read,
}
_PROGRAMS = {".ipynb", *BY_SUFFIX}
_TITLES = ", ".join(language.title for language in LANGUAGES.values())
_UNKNOWN = f"It is not {_TITLES}, a notebook, a book or a table of activities."
_LOOKS_LIKE_CODE = re.compile(r"[=;{\n]|\w\(|^print ")
_FEWEST_CHAPTERS = 3


def read_course(
    files: Sequence[File],
    columns: Columns | None = None,
    brought_back: Collection[str] = (),
    progress: Progress = no_progress,
) -> Reading:
    reading = check_items(_Heap(files, columns or Columns(), brought_back, progress).items())
    reading.skipped = [
        skip._replace(source=one_line(skip.source), reason=one_line(skip.reason))
        for skip in reading.skipped
    ]
    reading.records = [
        replace(record, source=one_line(record.source)) for record in reading.records
    ]
    return reading


class _Heap:
    """The files of an upload that are still to be read.

    Each step takes the files that are its own, so that every file is read or listed once.
    """

    def __init__(
        self, files: Sequence[File], columns: Columns, back: Collection[str], progress: Progress
    ) -> None:
        self.files = {file.path: file for file in files}
        self.columns = columns
        self.brought_back = set(back)
        self.progress = progress
        self.is_one_file = len(files) == 1
        self.wrapper = ""

    def items(self) -> Iterator[Item | Skip]:
        for repository in REPOSITORIES:
            if found := list(repository.read(self.files)):
                yield from found
                own = [path for path in self.files if repository.owns(path)]
                yield from self._set_aside(own, "It serves the exercises above.", singly=False)
        self._unwrap()
        projects = {path.parent for path in self.files if path.name in BUILD_FILES}
        yield from self._without_clutter()
        yield from self._book()
        joined = with_headers_joined(with_projects_joined(list(self.files.values()), projects))
        self.files = {file.path: file for file in joined}
        yield from self._single_files()

    def _unwrap(self) -> None:
        teaching = (
            p for p, file in self.files.items() if file.suffix in _PROGRAMS | books.SUFFIXES
        )
        self.wrapper = layout.wrapper_of([path for path in teaching if not clutter.left_out(path)])
        if self.wrapper:
            paths = {
                p: p.relative_to(self.wrapper) for p in self.files if p.parts[0] == self.wrapper
            }
            files = (file._replace(path=paths.get(p, p)) for p, file in self.files.items())
            self.files = {file.path: file for file in files}

    def _without_clutter(self) -> Iterator[Skip]:
        if self.is_one_file:
            return
        copies = clutter.students_copies(self.files)
        self.brought_back -= set(map(str, copies))
        yield from self._set_aside(copies, "Students' copies are never imported.", singly=False)
        by_reason = defaultdict(list)
        for path in self.files:
            by_reason[clutter.left_out(path)].append(path)
        for reason, paths in by_reason.items():
            if reason:
                yield from self._set_aside(paths, reason)
        yield from self._set_aside(clutter.tests_among(self.files), "It looks like a test.")

    def _book(self) -> Iterator[Item | Skip]:
        shelf = books.Shelf(self.files, within(self.progress, 0, 0.4))
        found = [self._placed(page.path, each) for page, each in shelf.items()]
        yield from found
        yield from shelf.skipped
        self.files = {path: file for path, file in self.files.items() if path not in shelf.paths}
        notebooks = sum(file.suffix == ".ipynb" for file in self.files.values())
        programs = sum(file.suffix in BY_SUFFIX for file in self.files.values())
        listings = sum(isinstance(each, Item) for each in found)
        if not self.is_one_file and max(listings, notebooks) > programs:
            tools = clutter.build_code_among(self.files, shelf.language)
            yield from self._set_aside(tools, "It builds the book or its site.")

    def _single_files(self) -> Iterator[Item | Skip]:
        if not self.is_one_file:
            unknown = [path for path, file in self.files.items() if file.suffix not in READERS]
            yield from self._set_aside(unknown, _UNKNOWN, singly=len(unknown) < 20)
        programs = [path for path, file in self.files.items() if file.suffix in _PROGRAMS]
        hints = layout.Hints(programs)
        starters = pairs.starters_of(programs)
        has_chapters = sum(path.suffix == ".ipynb" for path in programs) >= _FEWEST_CHAPTERS
        paths = layout.in_teaching_order(self.files.keys() - set(starters.values()))
        for done, path in enumerate(paths):
            self.progress("Reading the files", 0.4 + 0.6 * done / len(paths))
            found: Iterable[Item | Skip] = self._read(path)
            if path in starters:
                found = pairs.paired(found, self._read(starters[path]))
            for each in found:
                if isinstance(each, Item) and self.files[path].suffix in _PROGRAMS:
                    fields = {**hints.of(path), **each.fields}
                    # Where no folder tells notebooks apart, each is a chapter.
                    if has_chapters and "chapter" in fields and not hints.is_in_a_topic(path):
                        fields["topic"] = fields["chapter"] or layout.readable(path.stem)
                    each = each._replace(fields=fields)
                yield self._placed(path, each)

    def _read(self, path: PurePosixPath) -> Iterator[Item | Skip]:
        """Read one file. One bad file never sinks the rest."""
        file = self.files[path]
        try:
            found = READERS.get(file.suffix, _by_content)(file, self.columns)
            yield from (
                found if self.is_one_file or file.suffix in _PROGRAMS else _unless_data(found)
            )
        except PastLimit:
            raise
        except Refused as reason:
            yield Skip("", str(reason))

    def _placed(self, path: PurePosixPath, each: Item | Skip) -> Item | Skip:
        where = ", ".join(filter(None, (str(path), each.source)))
        if isinstance(each, Skip):
            return each._replace(source=where)
        if path.suffix.lower() in _PROGRAMS | books.SUFFIXES:
            return Item(where, each.fields, self.wrapper, KeyFrom.PATH)
        return Item(where, each.fields, path.name)

    def _set_aside(
        self, paths: Iterable[PurePosixPath], reason: str, singly: bool = True
    ) -> Iterator[Skip]:
        """Report files as skipped.

        A program is listed by itself, so that the preview can bring it back.
        """
        others = defaultdict(list)
        for path in layout.in_teaching_order(paths):
            if str(path) in self.brought_back:
                continue
            is_program = self.files.pop(path).suffix in _PROGRAMS
            if singly and (is_program or reason == _UNKNOWN):
                yield Skip(str(path), reason, str(path) if is_program else "")
            else:
                others[f"{path.suffix} file".strip() if reason == _UNKNOWN else "file"].append(path)
        for noun, group in others.items():
            yield Skip(f"{counted(len(group), noun)}: {listed(group)}", reason)


def _unless_data(rows: Iterable[Item | Skip]) -> list[Item | Skip]:
    """Read a table, unless it is data.

    A table beside the programs may have a column called `code` or `program`, and be data.
    """
    rows = list(rows)
    items = [row.fields for row in rows if isinstance(row, Item)]
    programs = [f for f in items if f.get("kind") or _LOOKS_LIKE_CODE.search(str(f.get("code")))]
    if 2 * len(programs) < len(items):
        raise Refused("It holds data, and no programs.")
    return rows


def _by_content(file: File, columns: Columns) -> Iterator[Item | Skip]:
    """Read a single file by its content, where its name says nothing."""
    if file.suffix not in ("", ".txt", ".tab", ".dat"):
        raise Refused(_UNKNOWN)
    readers = {"{": json_rows.read, "[": json_rows.read, "<": coderunner.read}
    return readers.get(file.text().lstrip()[:1], table.read_text)(file, columns)

"""A module for each format, and the way from a heap of files to the module for each."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import count
from pathlib import PurePosixPath

from kcportal.common.errors import PastLimit, Refused
from kcportal.common.text import counted, listed
from kcportal.exchange.formats import (
    books,
    clutter,
    coderunner,
    exercism,
    json_rows,
    layout,
    pairs,
    prairielearn,
    source,
    table,
)
from kcportal.exchange.formats.books.addresses import link_to
from kcportal.exchange.formats.books.shelf import SUFFIXES
from kcportal.exchange.formats.columns import Columns
from kcportal.exchange.formats.documents.includes import Includes
from kcportal.exchange.formats.headers import with_headers_joined
from kcportal.exchange.formats.items import Item, KeyFrom, Skip
from kcportal.exchange.formats.pictures import with_pictures
from kcportal.exchange.formats.projects import BUILD_FILES, with_projects_joined
from kcportal.uploads.files import File
from recommender.model import Progress, within
from recommender.syntax import BY_SUFFIX, LANGUAGES

Reader = Callable[[File, Columns], Iterator[Item | Skip]]

# Formats that take a whole folder, and formats that take a file.
REPOSITORIES = (exercism, prairielearn)
READERS: dict[str, Reader] = {
    **dict.fromkeys(BY_SUFFIX, source.read),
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


def items_in(
    files: Sequence[File],
    columns: Columns,
    brought_back: Collection[str],
    site: str,
    progress: Progress,
) -> Iterator[Item | Skip]:
    """All that the files hold. With the address of their `site`, each activity gets a link."""
    return _Heap(files, columns, brought_back, site, progress).items()


class _Heap:
    """The files of an upload that are still to be read.

    Each step takes the files that are its own, so that every file is read or listed once.
    """

    def __init__(
        self,
        files: Sequence[File],
        columns: Columns,
        back: Collection[str],
        site: str,
        progress: Progress,
    ) -> None:
        self.files = {file.path: file for file in files}
        self.columns = columns
        self.brought_back = set(back)
        self.site = site
        self.progress = progress
        self.includes = Includes(dict(self.files))
        self.places = count(1)
        self.is_one_file = columns.may_guess = len(files) == 1
        self.wrapper = ""

    def items(self) -> Iterator[Item | Skip]:
        for repository in REPOSITORIES:
            if found := list(repository.read(self.files)):
                yield from (self._from_a_repository(each) for each in found)
                own = [path for path in self.files if repository.owns(path)]
                yield from self._set_aside(own, "It serves the exercises above.", singly=False)
        self._unwrap()
        self.includes = Includes(dict(self.files))
        projects = {path.parent for path in self.files if path.name in BUILD_FILES}
        yield from self._without_clutter()
        book = books.Book(self.files, self.brought_back, within(self.progress, 0, 0.6))
        yield from self._book(book)
        joined = with_headers_joined(with_projects_joined(list(self.files.values()), projects))
        self.files = {file.path: file for file in joined}
        yield from self._single_files(book)

    def _from_a_repository(self, each: Item | Skip) -> Item | Skip:
        if isinstance(each, Skip):
            return each
        fields = dict(each.fields)
        statement = with_pictures(
            fields["statement"], fields.pop("page", PurePosixPath()), self.includes
        )
        fields["statement"], fields["pictures"] = statement
        return each._replace(fields=fields)

    def _unwrap(self) -> None:
        teaching = (p for p, file in self.files.items() if file.suffix in _PROGRAMS | SUFFIXES)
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

    def _book(self, book: books.Book) -> Iterator[Item | Skip]:
        found = [self._placed(path, each) for path, each in book.items()]
        yield from found
        self.files = {path: file for path, file in self.files.items() if path not in book.paths}
        if self.is_one_file:
            return
        activities = sum(isinstance(each, Item) for each in found)
        tests = clutter.tests_among(self.files, activities)
        yield from self._set_aside(tests, "It looks like a test.")
        programs = sum(file.suffix in BY_SUFFIX for file in self.files.values())
        if activities > programs:
            tools = clutter.build_code_among(self.files, book.language)
            yield from self._set_aside(tools, "It builds the book or its site.")
            yield from self._set_aside(clutter.data_among(self.files), "It holds data.")

    def _single_files(self, book: books.Book) -> Iterator[Item | Skip]:
        if not self.is_one_file:
            unknown = [path for path, file in self.files.items() if file.suffix not in READERS]
            yield from self._set_aside(unknown, _UNKNOWN, singly=len(unknown) < 20)
        programs = [path for path, file in self.files.items() if file.suffix in _PROGRAMS]
        hints = layout.Hints(programs)
        starters = pairs.starters_of(programs)
        paths = layout.in_teaching_order(self.files.keys() - set(starters.values()))
        for done, path in enumerate(paths):
            self.progress("Reading the files", 0.6 + 0.4 * done / len(paths))
            found: Iterable[Item | Skip] = self._read(path)
            if path in starters:
                found = pairs.paired(found, self._read(starters[path]))
            for each in found:
                if isinstance(each, Item) and self.files[path].suffix in _PROGRAMS:
                    said = hints.of(path)
                    if chapter := path.parent.name and book.chapter_of(path):
                        said["topic"] = chapter
                    each = each._replace(fields={**said, **each.fields})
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
        """An item with its file, and with all that only the upload as a whole can tell."""
        where = ", ".join(filter(None, (str(path) if path.name else "", each.source)))
        if isinstance(each, Skip):
            return each._replace(source=where)
        fields = dict(each.fields)
        is_in_a_file_of_its_own = "address" in fields or path.suffix.lower() in _PROGRAMS
        address, anchor = fields.pop("address", ""), fields.pop("anchor", "")
        if (
            isinstance(statement := fields.get("statement"), str)
            and "![" in statement
            and "hold" not in fields
        ):
            fields["statement"], fields["pictures"] = with_pictures(statement, path, self.includes)
        if not is_in_a_file_of_its_own:
            return Item(where, fields, path.name)
        fields["place"] = next(self.places)
        if self.site:
            fields["url"] = link_to(self.site, path, address, anchor)
        return Item(where, fields, self.wrapper, KeyFrom.PATH)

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

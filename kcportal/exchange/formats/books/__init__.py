"""Books in Markdown, reStructuredText and PreTeXt."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import PurePosixPath

from kcportal.common.errors import Refused
from kcportal.exchange.formats.books import markdown, pretext, restructured
from kcportal.exchange.formats.books.activities import activities_of, language_of_book
from kcportal.exchange.formats.books.blocks import MAX_PAGE_BYTES, Block, Page
from kcportal.exchange.formats.clutter import is_about_the_repository, left_out
from kcportal.exchange.formats.layout import Hints, in_teaching_order
from kcportal.exchange.records import Item, Skip
from kcportal.exchange.titles import plain_title
from kcportal.uploads.files import File
from recommender.model import Progress
from recommender.syntax.source import unify_line_ends

Files = Mapping[PurePosixPath, File]

_PARSERS: dict[str, Callable[[str], list[Block]]] = {
    ".md": markdown.blocks_of,
    ".markdown": markdown.blocks_of,
    ".qmd": markdown.blocks_of,
    ".rst": restructured.blocks_of,
}
SUFFIXES = {*_PARSERS, ".ptx"}
_TABLES_OF_CONTENTS = ("SUMMARY.md", "_toc.yml", "mkdocs.yml", "_quarto.yml", "_sidebar.md")


class Shelf:
    """The pages of an upload, in their book's own order."""

    def __init__(self, files: Files, progress: Progress) -> None:
        self._files = files
        self._progress = progress
        self.pages: list[Page] = []
        self.skipped: list[Skip] = []
        self._unread = {
            p for p, file in files.items() if file.suffix in SUFFIXES and not left_out(p)
        }
        self._total = len(self._unread)
        self.paths = set(self._unread)

        self._read_sphinx()
        self._read_pretext()
        self._read_loose_pages()
        self.language = language_of_book(self.pages)

    def items(self) -> Iterator[tuple[Page, Item | Skip]]:
        for page in self.pages:
            found = list(activities_of(page, self.language))
            yield from ((page, each) for each in found or [Skip("", "It has no program.")])

    def _read_sphinx(self) -> None:
        """Read a Sphinx book. Each entry in the topmost table of contents is a chapter."""
        roots = [path for path in self._unread if path.name == "index.rst"]
        for root in sorted(roots, key=lambda path: (len(path.parts), path)):
            if root in self._unread and (chapters := self._listed_in(root)):
                self._unread.remove(root)
                for chapter in chapters:
                    self._read_chapter(chapter)
                unlisted = {
                    p for p in self._unread if p.is_relative_to(root.parent) and p.suffix == ".rst"
                }
                self._pass_over(unlisted, "It is not in the book's table of contents.")

    def _listed_in(self, path: PurePosixPath) -> list[PurePosixPath]:
        with suppress(Refused):  # reading the page itself reports the fault
            return restructured.listed_in(self._files[path], self._files)
        return []

    def _read_chapter(self, first: PurePosixPath) -> None:
        pending = [first]
        title = ""
        while pending:
            if (path := pending.pop()) in self._unread and (page := self._page(path)):
                title = title or plain_title(page.title)
                self.pages.append(page._replace(chapter=title))
                pending += reversed(self._listed_in(path))

    def _read_pretext(self) -> None:
        paths = {path for path in self._unread if path.suffix == ".ptx"}
        read = {page.path.stem for page in self.pages}
        if 2 * sum(path.stem in read for path in paths) > len(paths):
            self._pass_over(paths, "The same book is also there as reStructuredText.")
            return
        book = pretext.Book({path: self._files[path] for path in paths})
        ordered = in_teaching_order(paths)
        for path in sorted(ordered, key=lambda path: not self._is_pretext_root(path)):
            book.read(path)
        self.pages += book.pages.values()
        self.skipped += book.faults
        self._unread -= paths

    def _is_pretext_root(self, path: PurePosixPath) -> bool:
        with suppress(Refused):
            return b"<pretext" in self._files[path].read(MAX_PAGE_BYTES)[:2000]
        return False

    def _read_loose_pages(self) -> None:
        """Read pages that have no table of contents.

        Folders are chapters. Where there are none, each page is one.
        """
        if len(self._files) > 1:
            about = is_about_the_repository(self._files, self._unread)
            self._pass_over(about, "It is about the repository, or about the programs beside it.")
        hints = Hints(list(self._unread))
        place = self._place_in_contents()
        paths = in_teaching_order(self._unread)
        paths.sort(key=lambda path: (place(path), not hints.is_in_a_topic(path)))
        for page in filter(None, map(self._page, paths)):
            chapter = hints.topic_of(page.path) if hints.is_in_a_topic(page.path) else page.title
            self.pages.append(page._replace(chapter=plain_title(chapter)))

    def _place_in_contents(self) -> Callable[[PurePosixPath], int]:
        places: dict[str, int] = {}
        for path, file in self._files.items():
            if path.name in _TABLES_OF_CONTENTS:
                with suppress(Refused):
                    for name in re.findall(r"[\w./-]+", file.text(MAX_PAGE_BYTES)):
                        places.setdefault(re.sub(r"^\./|\.\w+$", "", name), len(places))

        def place(path: PurePosixPath) -> int:
            parts = path.with_suffix("").parts
            endings = ("/".join(parts[at:]) for at in range(len(parts)))
            return next((places[each] for each in endings if each in places), len(places))

        return place

    def _page(self, path: PurePosixPath) -> Page | None:
        self._unread.remove(path)
        self._progress("Reading the book", 1 - len(self._unread) / self._total)
        file = self._files[path]
        try:
            return Page(path, _PARSERS[file.suffix](unify_line_ends(file.text(MAX_PAGE_BYTES))))
        except Refused as reason:
            self.skipped.append(Skip(str(path), str(reason)))
            return None

    def _pass_over(self, paths: set[PurePosixPath], reason: str) -> None:
        self.skipped += [Skip(str(path), reason) for path in in_teaching_order(paths)]
        self._unread -= paths

"""The pages of an upload, in their book's own order and with their chapters."""

import re
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from pathlib import PurePosixPath

from kcportal.common.errors import Refused
from kcportal.exchange.formats.books import editions, folders
from kcportal.exchange.formats.clutter import is_about_the_repository, left_out
from kcportal.exchange.formats.documents import latex, markdown, notebook, pretext, restructured
from kcportal.exchange.formats.documents.chapters import Chapters
from kcportal.exchange.formats.documents.html import markdown_of_html
from kcportal.exchange.formats.documents.includes import Files, Includes, text_of
from kcportal.exchange.formats.documents.tree import Node, Page, Section
from kcportal.exchange.formats.items import Skip
from kcportal.exchange.formats.layout import in_teaching_order
from kcportal.exchange.formats.titles import plain_title
from recommender.model import Progress
from recommender.syntax import BY_SUFFIX
from recommender.syntax.source import unify_line_ends

_READERS: dict[str, Callable[[PurePosixPath, str, Includes], Page]] = {
    **dict.fromkeys((".md", ".markdown", ".mdx", ".qmd", ".rmd"), markdown.read),
    ".rst": restructured.read,
    ".ipynb": notebook.read,
}
_ROOTS = {".ptx": "<pretext", ".tex": "\\begin{document}"}
SUFFIXES = {*_READERS, *_ROOTS}
_TABLES_OF_CONTENTS = ("SUMMARY.md", "_toc.yml", "mkdocs.yml", "_quarto.yml", "_sidebar.md")

_UNLISTED = "It is not in the book's table of contents."


class Shelf:
    def __init__(self, files: Files, brought_back: Collection[str], progress: Progress) -> None:
        self.pages: list[Page] = []
        self.loose: list[Page] = []  # those of them that no table of contents gives a chapter
        self.folders: dict[PurePosixPath, folders.Folder] = {}  # by their statements
        self.skipped: list[Skip] = []
        self.includes = Includes(files)
        self._files = files
        self._brought_back = brought_back
        self._progress = progress
        self._unread = {path for path in files if self._is_a_page(path)}
        self._total = len(self._unread) or 1
        self.paths = set(self._unread)  # of all the files that it has dealt with
        self._set_aside(
            editions.translations_among([p for p in files if self._may_be_translated(p)])
        )
        self._read_sphinx()
        self._read_books(".ptx", Chapters(self.includes, pretext.Reader))
        self._read_books(".tex", Chapters(self.includes, latex.Reader))
        self._read_loose_pages()
        self._set_aside(editions.repeats_among(self.pages, {page.path for page in self.loose}))
        self.paths |= self.includes.used

    def _is_a_page(self, path: PurePosixPath) -> bool:
        file = self._files[path]
        if file.suffix in BY_SUFFIX:
            return bool(notebook.CELL_MARK.search(self._text(path)))
        is_described = file.suffix == ".html" and path.parent.name == "description"
        return (file.suffix in SUFFIXES or is_described) and not left_out(path)

    def _may_be_translated(self, path: PurePosixPath) -> bool:
        return path in self._unread or self._files[path].suffix in BY_SUFFIX

    def _text(self, path: PurePosixPath) -> str:
        with suppress(Refused):  # reading the page itself reports the fault
            return text_of(self._files[path])
        return ""

    def _set_aside(self, skips: Iterable[tuple[PurePosixPath, Skip]]) -> None:
        gone = {path: skip for path, skip in skips if str(path) not in self._brought_back}
        self.skipped += gone.values()
        self.paths |= gone.keys()
        self._unread -= gone.keys()
        self.pages = [page for page in self.pages if page.path not in gone]
        self.loose = [page for page in self.loose if page.path not in gone]

    def _pass_over(self, paths: Iterable[PurePosixPath], reason: str) -> None:
        self._set_aside((p, Skip(str(p), reason, str(p))) for p in in_teaching_order(paths))

    def _read_sphinx(self) -> None:
        """Read a Sphinx book. Each entry in the topmost table of contents is a chapter."""
        roots = [path for path in self._unread if path.name == "index.rst"]
        for root in sorted(roots, key=lambda path: (len(path.parts), path)):
            if root in self._unread and (chapters := self._listed_in(root)):
                self._unread.remove(root)
                for chapter in chapters:
                    self._read_chapter(chapter)
                unlisted = [
                    p for p in self._unread if p.is_relative_to(root.parent) and p.suffix == ".rst"
                ]
                self._pass_over(unlisted, _UNLISTED)

    def _listed_in(self, path: PurePosixPath) -> list[PurePosixPath]:
        return restructured.listed_in(path, self._text(path), self._files)

    def _read_chapter(self, first: PurePosixPath) -> None:
        pending = [first]
        title = ""
        while pending:
            if (path := pending.pop()) in self._unread and (page := self._page(path)):
                page.chapter = title = title or plain_title(page.title)
                self.pages.append(page)
                pending += reversed(self._listed_in(path))

    def _read_books(self, suffix: str, chapters: Chapters) -> None:
        """Read the books of a format whose files include one another, from their roots."""
        paths = {path for path in self._unread if path.suffix.lower() == suffix}
        read = {page.path.stem for page in self.pages}
        if 2 * sum(path.stem in read for path in paths) > len(paths):
            self._pass_over(paths, "The same book is also there as reStructuredText.")
            paths &= self._unread
        roots = {path for path in paths if _ROOTS[suffix] in self._text(path)}
        for path in in_teaching_order(roots):
            chapters.read(path)
        if len(chapters.pages) > max(len(roots), len(paths) / 2):
            self._pass_over(paths - chapters.pages.keys(), _UNLISTED)
        for path in in_teaching_order(paths & self._unread):
            chapters.read(path)
        self.pages += chapters.pages.values()
        self.skipped += chapters.faults
        self._unread -= chapters.pages.keys()

    def _read_loose_pages(self) -> None:
        pages = self._read_folders()
        if len(self._files) > 1:
            about = is_about_the_repository(self._files, self._unread)
            self._pass_over(about, "It is about the repository, or about the programs beside it.")
        pages += filter(None, map(self._page, in_teaching_order(self._unread)))
        place = self._place_in_contents()
        by_path = {page.path: page for page in pages}
        # What a folder itself holds comes before its exercises.
        paths = in_teaching_order(by_path, key=_sorted_as)
        self.loose = [by_path[path] for path in sorted(paths, key=place)]
        self.pages += self.loose

    def _read_folders(self) -> list[Page]:
        def read(path: PurePosixPath) -> list[Node]:
            page = self._page(path)
            return page.nodes if page else []

        left = {
            path: file
            for path, file in self._files.items()
            if path in self._unread or path not in self.paths
        }
        pages = []
        for folder in folders.exercise_folders(left):
            pages.append(folders.page_of(folder, self._files, read))
            self.folders[folder.statement] = folder
            self._unread -= set(folder.files)
            self.paths |= set(folder.files)
        return pages

    def _place_in_contents(self) -> Callable[[PurePosixPath], int]:
        places: dict[str, int] = {}
        for path in self._files:
            if path.name in _TABLES_OF_CONTENTS:
                for name in re.findall(r"[\w./-]+", self._text(path)):
                    places.setdefault(re.sub(r"^\./|\.\w+$", "", name), len(places))

        def place(path: PurePosixPath) -> int:
            parts = path.with_suffix("").parts
            endings = ("/".join(parts[at:]) for at in range(len(parts)))
            return next((places[each] for each in endings if each in places), len(places))

        return place

    def _page(self, path: PurePosixPath) -> Page | None:
        self._unread.discard(path)
        self._progress("Reading the book", 1 - len(self._unread) / self._total)
        file = self._files[path]
        try:
            # A notebook's outputs make it large, and are not read.
            text = unify_line_ends(file.text()) if file.suffix == ".ipynb" else text_of(file)
            if file.suffix in BY_SUFFIX:
                return notebook.read_script(path, text, self.includes)
            if file.suffix == ".html":
                text = markdown_of_html(text)
            page = _READERS.get(file.suffix, markdown.read)(path, text, self.includes)
        except Refused as reason:
            self.skipped.append(Skip(str(path), str(reason)))
            return None
        if path.parent.name == "description" and (
            title := folders.title_beside(path.parent.parent, self._files)
        ):
            page.nodes = [Section(title, 0, children=page.nodes)]
        return page


def _sorted_as(path: PurePosixPath) -> PurePosixPath:
    is_a_front_page = path.stem.casefold() in ("index", "readme", "article")
    return path.with_name("!") if is_a_front_page else path

"""Books whose files include one another, as those in PreTeXt and LaTeX do."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Protocol

from kcportal.common.errors import Refused
from kcportal.exchange.formats.documents.includes import Includes, text_of
from kcportal.exchange.formats.documents.tree import Builder, Page
from kcportal.exchange.formats.items import Skip

_MAX_NESTING = 12


class Reader(Protocol):
    def read(self, text: str) -> None: ...


class Chapters:
    """Reads a root file, and all that it includes, into a page for each file."""

    def __init__(
        self, includes: Includes, reader: Callable[[Chapters, PurePosixPath, Builder], Reader]
    ) -> None:
        self.includes = includes
        self.pages: dict[PurePosixPath, Page] = {}
        self.faults: list[Skip] = []
        self.verbatim: set[str] = set()  # the environments for code that a LaTeX book defines
        self._reader = reader
        self._chapter = ""
        self._depth = 0

    def read(self, path: PurePosixPath, builder: Builder | None = None) -> None:
        """Read a file into a page of its own, or into the box that `builder` has open."""
        if path in self.pages:
            return
        own = Builder()
        self.pages[path] = Page(path, own.nodes, self._chapter if self._depth else "")
        self._depth += 1
        try:
            if self._depth > _MAX_NESTING:
                raise Refused("It nests too deeply.")
            self._reader(self, path, builder or own).read(text_of(self.includes.files[path]))
        except Refused as reason:
            own.nodes.clear()
            self.faults.append(Skip(str(path), str(reason)))
        self._depth -= 1

    def include(self, page: PurePosixPath, name: str, builder: Builder) -> None:
        """Read an included file. Inside a box it stays there, since the box may hide it."""
        if path := self.includes.find(page, name) or self.includes.find(page, name + page.suffix):
            self.read(path, builder if builder.is_in_a_box else None)

    def begin(self, page: PurePosixPath, chapter: str) -> None:
        self._chapter = chapter
        self.pages[page].chapter = ""  # its own headings say, and there may be several

"""The files that a page refers to. Nothing outside the upload is ever read."""

import posixpath
import re
import textwrap
from collections.abc import Mapping
from pathlib import PurePosixPath
from urllib.parse import unquote

from kcportal.common.errors import Refused
from kcportal.exchange.formats.documents.tree import MAX_PAGE_BYTES
from kcportal.uploads.files import File
from recommender.syntax.source import unify_line_ends

Files = Mapping[PurePosixPath, File]


class Includes:
    """Finds files from a page, and remembers which were taken in."""

    def __init__(self, files: Files) -> None:
        self.files = files
        self.used: set[PurePosixPath] = set()
        self._sizes: dict[PurePosixPath, int] = {}  # by page

    def find(self, page: PurePosixPath, name: str) -> PurePosixPath | None:
        """A name counts from the page's folder, or else from one above it, such as the root."""
        name = unquote(name.strip()).lstrip("/")
        paths = (PurePosixPath(posixpath.normpath(folder / name)) for folder in page.parents)
        return next((path for path in paths if path in self.files), None)

    def code(self, page: PurePosixPath, name: str, part: str = "") -> str:
        """A file's text, or the `part` of it that an anchor or a range such as `2:10` names."""
        if not (path := self.find(page, name)):
            return ""
        self._sizes[page] = self._sizes.get(page, 0) + self.files[path].size
        if self._sizes[page] > 5 * MAX_PAGE_BYTES:
            raise Refused(f"It includes more than {5 * MAX_PAGE_BYTES >> 20} MB.")
        self.used.add(path)
        lines = text_of(self.files[path]).split("\n")
        if numbers := re.fullmatch(r"(\d{0,9})([:-]?)(\d{0,9})", part):
            first, has_range, last = numbers.groups()
            lines = lines[int(first or 1) - 1 : int((last if has_range else first) or len(lines))]
        elif ends := [at for at, line in enumerate(lines) if _is_anchor(line, part)]:
            lines = lines[ends[0] + 1 : ends[-1] if ends[1:] else None]
        return textwrap.dedent("\n".join(lines)).strip("\n")


def text_of(file: File) -> str:
    return unify_line_ends(file.text(MAX_PAGE_BYTES))


def _is_anchor(line: str, name: str) -> bool:
    return bool(re.search(rf"(?:ANCHOR(?:_END)?: *|\[(?:start|end):){re.escape(name)}\b", line))

"""Loose files, a folder or a zip, as one list of paths. Nothing is ever unpacked to disk."""

import io
import os
import posixpath
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from mimetypes import types_map
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from kcportal.common.errors import PastLimit, Refused
from kcportal.common.text import decode, one_line

MAX_UPLOAD_BYTES = 200 * 1024**2
MAX_UNPACKED_BYTES = 1024**3
MAX_FILES = 250_000
MAX_FOLDER_DEPTH = 40


class File(NamedTuple):
    path: PurePosixPath
    size: int
    load: Callable[[], bytes]

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @property
    def is_a_recording(self) -> bool:
        """Whether it is sound or video, which is never read. A book may have gigabytes of it."""
        return types_map.get(self.suffix, "").startswith(("audio/", "video/"))

    def read(self, most: int = MAX_UPLOAD_BYTES) -> bytes:
        if self.size > most:
            raise Refused(f"It is larger than {most / 1024**2:g} MB.")
        try:
            return self.load()
        except (
            OSError,
            EOFError,
            RuntimeError,
            ValueError,
            zipfile.BadZipFile,
            zlib.error,
        ) as error:
            raise Refused(f"It is damaged, encrypted or unreadable ({error}).") from error

    def text(self, most: int = MAX_UPLOAD_BYTES, stray: str = "\ufffd") -> str:
        return decode(self.read(most), stray)


def from_bytes(named: Iterable[tuple[str, bytes]]) -> list[File]:
    return _expanded(File(_inside(name), len(data), partial(bytes, data)) for name, data in named)


def from_disk(*paths: Path) -> list[File]:
    try:
        return _expanded(file for path in paths for file in _walk(path.resolve(strict=True)))
    except OSError as error:
        raise Refused(f"{error.filename} cannot be read: {error.strerror}.") from error


def _walk(root: Path) -> Iterator[File]:
    """The files below a folder. Links below the root are not followed."""
    below = (Path(folder, name) for folder, _, names in os.walk(root) for name in names)
    for path in below if root.is_dir() else [root]:
        facts = path.lstat()
        name = _inside(path.relative_to(root.parent).as_posix())
        load = path.read_bytes if stat.S_ISREG(facts.st_mode) else _link
        yield File(name, facts.st_size, load)


def _link() -> bytes:
    raise Refused("It is a link, and links are not followed.")


def _expanded(given: Iterable[File]) -> list[File]:
    """The files, with a zip opened.

    A zip that was handed in itself is opened. One inside a folder or another zip is not.
    """
    files: list[File] = []
    total = 0
    for file in given:
        is_zip = file.suffix == ".zip" and len(file.path.parts) == 1
        for each in _named_zip(file) if is_zip else [file]:
            files.append(each)
            total += 0 if each.is_a_recording else each.size
            _check_totals(len(files), total)
    return sorted(files, key=lambda file: natural_order(file.path))


def _named_zip(file: File) -> list[File]:
    try:
        return unzip(file.read())
    except Refused as reason:
        raise Refused(f"{file.path}: {reason}") from reason


def unzip(data: bytes) -> list[File]:
    _check_totals(data.count(b"PK\x01\x02"), 0)  # before its directory is read into memory
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise Refused("It is not a zip file, or it is damaged.") from error
    entries = [entry for entry in archive.infolist() if not entry.filename.endswith(("/", "\\"))]
    _check_totals(len(entries), sum(entry.file_size for entry in entries))
    return [_entry(archive, entry) for entry in entries]


def _entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> File:
    # Python cannot stop the other methods at the size that an entry declares.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refused("It uses an unusual compression method; save it as an ordinary zip.")

    def load() -> bytes:
        with archive.open(entry) as stream:
            return stream.read(entry.file_size + 1)

    name = entry.filename
    with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
        name = name if entry.flag_bits & 0x800 else name.encode("cp437").decode()
    file = File(_inside(name), entry.file_size, load)
    if not stat.S_ISLNK(entry.external_attr >> 16):
        return file
    target = posixpath.normpath(file.path.parent / file.text(4096))
    # Every virtual environment links to the Python that made it.
    if target.startswith(("/", "..")) and not file.path.match("bin/python*"):
        raise Refused(f"Its link {file.path} leads out of the archive.")
    return file._replace(load=_link)


def _inside(name: str) -> PurePosixPath:
    path = PurePosixPath(one_line(name).replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or not path.parts or re.match(r"\w:/", str(path)):
        raise Refused(f"The path {name[:100]!r} leads out of the archive.")
    if len(path.parts) > MAX_FOLDER_DEPTH:
        raise PastLimit(f"Its folders nest more than {MAX_FOLDER_DEPTH} levels deep.")
    return path


def _check_totals(count: int, size: int) -> None:
    if count > MAX_FILES:
        raise PastLimit(f"It holds more than {MAX_FILES:,} files.")
    if size > MAX_UNPACKED_BYTES:
        raise PastLimit(f"It holds more than {MAX_UNPACKED_BYTES >> 30} GB once unpacked.")


def natural_order(name: object) -> str:
    """A sort key that puts week 2 before week 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(name).casefold())

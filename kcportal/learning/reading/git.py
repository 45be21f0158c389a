"""A Git repository read as data: only its objects, never its configuration, hooks or alternates."""

import io
import stat
from collections.abc import Iterator, Sequence
from typing import Any

from dulwich.object_format import SHA1
from dulwich.objects import Blob, Commit, ObjectID, ShaFile, Tree
from dulwich.pack import DELTA_TYPES, Pack, PackData, load_pack_index_file

from kcportal.common.errors import Refused
from kcportal.uploads.files import File

_MAX_OBJECT_BYTES = 1024**2
_MAX_ENTRIES = 200  # of one commit
_MAX_READS = 5_000  # for one object, through its chain of deltas


def _size(data: bytes, first_bits: int) -> tuple[int, bytes]:
    """One of Git's numbers of seven bits a byte, and what follows it."""
    value = data[0] & (1 << first_bits) - 1
    shift = first_bits
    at = 0
    while data[at] & 0x80:
        at += 1
        value = value | (data[at] & 0x7F) << shift
        shift = shift + 7
    return value, data[at + 1 :]


class _BoundedPack(PackData):
    """Refuses an object that says it is huge, before it is unpacked."""

    def __init__(self, data: bytes) -> None:
        super().__init__("pack", SHA1, io.BytesIO(data), len(data))
        self.raw = data
        self.reads = 0

    def get_object_at(self, offset: int) -> Any:
        self.reads += 1
        if (
            self.reads > _MAX_READS
            or _size(self.raw[offset : offset + 12], 4)[0] > _MAX_OBJECT_BYTES
        ):
            raise ValueError("an object is too large")
        found: Any = super().get_object_at(offset)
        if found[0] in DELTA_TYPES:
            _, rest = _size(b"".join(found[1][1])[:24], 7)
            if _size(rest, 7)[0] > _MAX_OBJECT_BYTES:
                raise ValueError("an object is too large")
        return found


class Repository:
    def __init__(self, files: Sequence[File]) -> None:
        self._loose = {"".join(f.path.parts[-2:]): f for f in files if f.path.match("objects/??/*")}
        self._packs: list[tuple[Pack, _BoundedPack]] = []
        by_path = {file.path: file for file in files}
        for file in files:
            if file.path.match("objects/pack/*.pack") and (
                index := by_path.get(file.path.with_suffix(".idx"))
            ):
                try:
                    data = _BoundedPack(file.read())
                    loaded = load_pack_index_file("index", io.BytesIO(index.read()), SHA1)
                except Exception as error:  # dulwich has no common class for damaged input
                    raise Refused(f"Its Git pack {file.path.name} is damaged.") from error
                self._packs.append((Pack.from_objects(data, loaded), data))

    def close(self) -> None:
        for pack, _ in self._packs:
            pack.close()

    def files_at(self, commit: str) -> dict[str, bytes]:
        """The files of a commit, or None where it is missing or cannot be read."""
        try:
            found = self._object(ObjectID(commit.lower().encode()))
            return dict(self._blobs(found.tree)) if isinstance(found, Commit) else {}
        except Exception:
            return {}

    def _blobs(self, root: ObjectID) -> Iterator[tuple[str, bytes]]:
        pending = [("", root)]
        for _ in range(_MAX_ENTRIES):
            if not pending:
                return
            name, sha = pending.pop()
            match self._object(sha):
                case Blob() as blob:
                    yield name, blob.data
                case Tree() as tree:
                    inside = (
                        e for e in tree.items() if stat.S_ISDIR(e.mode) or stat.S_ISREG(e.mode)
                    )
                    pending += [
                        (f"{name}/{e.path.decode(errors='replace')}", e.sha) for e in inside
                    ]

    def _object(self, sha: ObjectID) -> ShaFile:
        if file := self._loose.get(sha.decode()):
            return ShaFile.from_file(
                io.BytesIO(file.read(_MAX_OBJECT_BYTES)), max_size=_MAX_OBJECT_BYTES
            )
        pack, data = next(each for each in self._packs if sha in each[0])
        data.reads = 0
        return pack[sha]

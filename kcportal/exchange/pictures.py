"""Storing the pictures that an import's statements name."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from kcportal.common.errors import PastLimit, Refused
from kcportal.courses.models import Course
from kcportal.courses.pictures import borrow, lacking
from kcportal.exchange.formats.pictures import (
    MAX_PICTURE_BYTES,
    SUFFIXES,
    bytes_in,
    digest_of,
    media_type_of,
)
from kcportal.exchange.records import Record
from kcportal.uploads.files import File

MAX_BYTES_OF_AN_IMPORT = 200 * 1024**2


def stage_pictures(
    course: Course, area: Course, records: Sequence[Record], files: Sequence[File]
) -> None:
    """Put those that the course lacks into its staging area."""
    wanted = lacking(course, (record.values.get("statement", "") for record in records))
    total = 0
    for data in _candidates(records, files) if wanted else ():
        if (digest := digest_of(data)) in wanted and (media_type := media_type_of(data)):
            total += len(data)
            if total > MAX_BYTES_OF_AN_IMPORT:
                raise PastLimit(f"Its pictures take more than {MAX_BYTES_OF_AN_IMPORT >> 20} MB.")
            area.pictures.create(digest=digest, media_type=media_type, data=data)
            wanted.remove(digest)
    borrow(area, wanted)  # a CSV export names its pictures, and does not hold them


def _candidates(records: Sequence[Record], files: Sequence[File]) -> Iterator[bytes]:
    for record in records:
        yield from map(bytes_in, record.pictures.values())
    for file in files:
        if file.suffix in SUFFIXES:
            with suppress(Refused):  # then no statement names it
                yield file.read(MAX_PICTURE_BYTES)

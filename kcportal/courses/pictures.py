"""The pictures that statements show. Each is known by the digest of its bytes."""

import base64
import re
from collections.abc import Callable, Collection, Iterable

from django.urls import reverse

from kcportal.courses.models import Course, Picture

_IN_A_STATEMENT = re.compile(r"\(picture:([0-9a-f]{32})\)")
_IN_HTML = re.compile(r'(?<=<img src=")[^"]*([0-9a-f]{32})(?=")')


def digests_in(statements: Iterable[str]) -> set[str]:
    return {digest for statement in statements for digest in _IN_A_STATEMENT.findall(statement)}


def stored(digest: str) -> Picture | None:
    """A picture of any course. Whoever knows its digest has been shown it."""
    return Picture.objects.filter(digest=digest, course__purge_at__isnull=True).first()


def lacking(course: Course, statements: Iterable[str]) -> set[str]:
    wanted = digests_in(statements)
    return wanted and wanted - set(course.pictures.values_list("digest", flat=True))


def borrow(course: Course, digests: Collection[str]) -> None:
    """Give a course copies of the pictures that others have, so that it outlives them."""
    for picture in filter(None, map(stored, digests)):
        course.pictures.create(
            digest=picture.digest, media_type=picture.media_type, data=picture.data
        )


def address_of(digest: str) -> str:
    return reverse("courses:picture", args=[digest])


def embedded(digest: str) -> str:
    """A `data:` address, for a file that has to stand alone."""
    if not (picture := stored(digest)):
        return ""
    return f"data:{picture.media_type};base64,{base64.b64encode(picture.data).decode()}"


def with_sources(html: str, source_of: Callable[[str], str]) -> str:
    return _IN_HTML.sub(lambda found: source_of(found[1]), html)

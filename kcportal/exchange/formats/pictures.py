"""The pictures of statements. A statement names each by the digest of its bytes."""

import base64
import io
import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import PurePosixPath

from PIL import Image

from kcportal.common.errors import Refused
from kcportal.exchange.formats.documents.includes import Includes

MAX_PICTURE_BYTES = 2 * 1024**2
SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg")
MISSING = "(A picture is missing here"
_MAX_PIXELS = 40_000_000
_PICTURE = re.compile(r"!\[([^][]{0,500})\]\((?!https?://|picture:)([^()\s]*)\)")


def digest_of(data: bytes) -> str:
    return sha256(data).hexdigest()[:32]


def media_type_of(data: bytes) -> str | None:
    """The type of a picture that browsers show and that is within the limits, by its content."""
    if len(data) > MAX_PICTURE_BYTES:
        return None
    if data.lstrip(b"\xef\xbb\xbf \r\n\t").startswith(b"<") and b"<svg" in data[:2000]:
        return "image/svg+xml"
    with (
        suppress(OSError, ValueError, Image.DecompressionBombError),
        warnings.catch_warnings(action="ignore"),
    ):
        picture = Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "GIF", "WEBP"])
        if picture.width * picture.height <= _MAX_PIXELS:
            return picture.get_format_mimetype()
    return None


def bytes_in(address: str) -> bytes:
    """The bytes of a `data:` address, or none if it is not one."""
    with suppress(ValueError):
        return base64.b64decode(address.partition(";base64,")[2])
    return b""


def with_pictures(
    statement: str, page: PurePosixPath, includes: Includes
) -> tuple[str, dict[str, str]]:
    """The statement with its pictures named by digest, and those that it embeds, by theirs.

    A picture that is missing or past a limit leaves its description.
    """
    embedded = {}

    def named(found: re.Match[str]) -> str:
        description, source = found.groups()
        is_embedded = source.startswith("data:")
        data = bytes_in(source) if is_embedded else _file(source, page, includes)
        if not media_type_of(data):
            return f"{MISSING}: {description})" if description else f"{MISSING}.)"
        if is_embedded:
            embedded[digest_of(data)] = source
        return f"![{description}](picture:{digest_of(data)})"

    return outside_code(statement, lambda prose: _PICTURE.sub(named, prose)), embedded


def outside_code(statement: str, change: Callable[[str], str]) -> str:
    pieces = re.split(r"(```.*?```|`[^`\n]*`)", statement, flags=re.DOTALL)
    return "".join(piece if at % 2 else change(piece) for at, piece in enumerate(pieces))


def _file(source: str, page: PurePosixPath, includes: Includes) -> bytes:
    name = re.split(r"[?#]", source)[0].removesuffix(".*")
    for ending in ("", *SUFFIXES):  # LaTeX and Sphinx leave it out
        if (path := includes.find(page, name + ending)) and path.suffix.lower() in SUFFIXES:
            with suppress(Refused):
                return includes.files[path].read(MAX_PICTURE_BYTES)
    return b""

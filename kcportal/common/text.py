import re
import unicodedata
from collections.abc import Sequence

from kcportal.common.errors import Refused

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_STRAY = re.compile("[\udc80-\udcff]")
_BEYOND_ASCII = re.compile("[\x80-\ud7ff\ue000-\U0010ffff]")
_DECLARED = re.compile(rb"coding[:=] *((?:cp|win|iso|latin|koi|gb|big5|euc|shift|mac)[\w-]*)", re.I)
_GAPS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")


def decode(data: bytes, stray: str = "\ufffd") -> str:
    """Bytes as text, by a byte-order mark, or as UTF-8, a declared encoding or Windows-1252.

    A few stray bytes do not change how the rest is read. Each becomes `stray`.
    """
    from bs4 import UnicodeDammit  # slow to load, and every command imports this module

    as_utf8 = data.decode("utf-8-sig", "surrogateescape")
    if len(_STRAY.findall(as_utf8)) < len(_BEYOND_ASCII.findall(as_utf8)):
        text = as_utf8
    else:
        declared = [name.decode() for name in _DECLARED.findall(data[:200])]
        encodings = ["utf-8", *declared, "windows-1252", "latin-1"]
        text = (data and UnicodeDammit(data, user_encodings=encodings).unicode_markup) or ""
    if text.count("\0") > len(text) / 50:
        raise Refused("It is not a text file.")
    return _UNSTORABLE.sub(stray, text)


def storable(text: str) -> str:
    """The text without the characters that a database refuses."""
    return _UNSTORABLE.sub("\ufffd", text)


def one_line(text: str) -> str:
    return _GAPS.sub(" ", storable(text)).strip()


def counted(number: int, noun: str) -> str:
    plural = f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"


def listed(names: Sequence[object], most: int = 3) -> str:
    """Names in a sentence, as in: “a”, “b”, “c” and 2 more."""
    parts = [f"“{name}”" for name in names[:most]]
    if len(names) > most:
        parts.append(f"{len(names) - most:,} more")
    *others, last = parts or ["nothing"]
    return f"{', '.join(others)} and {last}" if others else last


def folded(name: str) -> str:
    """The form in which two names count as the same: whatever their case or way of accenting."""
    return unicodedata.normalize("NFC", name.casefold())


def caseless_pattern(text: str) -> str:
    """A regular expression for the text in any case. Databases fold only ASCII by themselves."""
    return "".join(map(_either_case, unicodedata.normalize("NFC", text)))


def _either_case(character: str) -> str:
    forms = sorted({character, character.lower(), character.upper()})
    return f"(?:{'|'.join(map(re.escape, forms))})"

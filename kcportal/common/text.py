import re

from bs4 import UnicodeDammit

from kcportal.common.errors import Refused

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_GAPS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")


def decode(data: bytes) -> str:
    """By its byte-order mark, or else as UTF-8 or Windows-1252."""
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup
    if data and (text is None or "\0" in text):
        raise Refused("It is not a text file.")
    return (text or "") if data else ""


def storable(text: str) -> str:
    """Without the characters that a database refuses."""
    return _UNSTORABLE.sub("\ufffd", text)


def one_line(text: str) -> str:
    return _GAPS.sub(" ", storable(text)).strip()


def counted(number: int, noun: str) -> str:
    plural = f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"

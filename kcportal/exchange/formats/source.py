"""A program in a file of its own."""

import re
from collections.abc import Iterator

from kcportal.exchange.formats.columns import Columns
from kcportal.exchange.formats.layout import readable
from kcportal.exchange.records import Item
from kcportal.uploads.files import File
from recommender.syntax import LANGUAGES
from recommender.syntax.source import tidy

_MAX_BYTES = 1024**2
_PREAMBLE = re.compile(r"\s*(#!.*|#.*coding[:=].*|(import|package|from) .*)")
_COMMENT = re.compile(
    r"""\s*(?:[rRuU]?("{3}|'{3})(?P<docstring>.*?)\1|/\*+(?P<block>.*?)\*/|"""
    r"(?P<lines>(?:[ \t]*(?:\#|//)[^\n]*\n)+))",
    re.DOTALL,
)
_BOILERPLATE = re.compile(r"copyright|licen[sc]ed under|SPDX", re.IGNORECASE)
_LONGEST_TITLE = 100


def read(file: File, columns: Columns) -> Iterator[Item]:
    code = file.text(_MAX_BYTES)
    language = next(name for name, each in LANGUAGES.items() if each.suffix == file.suffix)
    title, _, statement = (heading := _leading_comment(tidy(code[:5000]))).partition("\n")
    if not 0 < len(title) <= _LONGEST_TITLE:
        title, statement = readable(file.path.stem), heading
    fields = {"title": title.removesuffix("."), "statement": statement, "language": language}
    yield Item("", {"id": str(file.path), "code": code, **fields})


def _leading_comment(code: str) -> str:
    at = 0
    while found := _PREAMBLE.match(code, at) or _COMMENT.match(code, at):
        at = found.end()
        text = "".join(filter(None, found.groupdict().values()))
        if text and not _BOILERPLATE.search(text):
            lines = (line.strip().strip("#/*=-").strip() for line in text.split("\n"))
            return "\n".join(line for line in lines if not line.startswith("@")).strip()
    return ""

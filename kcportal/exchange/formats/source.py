"""A program in a file of its own."""

import re
from collections.abc import Iterator

from kcportal.common.errors import Refused
from kcportal.courses.programs import language_of
from kcportal.exchange.formats.columns import Columns
from kcportal.exchange.formats.items import Item
from kcportal.exchange.formats.layout import readable
from kcportal.exchange.formats.markers import marked_answer
from kcportal.uploads.files import File
from recommender.syntax import BY_SUFFIX, LANGUAGES
from recommender.syntax.source import tidy

_MAX_BYTES = 1024**2
_PREAMBLE = re.compile(
    r"\s*(#!.*|#.*coding[:=].*|(import|package|from|using) .*|.use strict.;?"
    r"|#(include|pragma|define|ifn?def|if|endif)\b.*|# /// \w+\n(#.*\n)*?# ///)"
)
_COMMENT = re.compile(
    r"""\s*(?:[rRuU]?("{3}|'{3})(?P<docstring>.*?)\1|/\*+(?P<block>.*?)\*/|"""
    r"(?P<lines>(?:[ \t]*(?:\#|//)[^\n]*\n)+))",
    re.DOTALL,
)
_LICENCE = re.compile(r"copyright|\(c\)|©|licen[sc]e[ds]?\b|SPDX", re.IGNORECASE)
_SAYS_NOTHING = re.compile(
    r"@|(authors?|by|written by|created|date|file(name)?|version|name|e-?mail|(last )?modified"
    r"|updated|source|course)( \w+)? ?:|(written|created) (on|by)\b|\S+://\S*$|[\w-]+\.\w{1,4}$"
    r"|[\W\d]+$|(pylint|type|noqa|eslint|flake8)[:-]",
    re.IGNORECASE,
)
_WRAPPED = re.compile(r"(?<=[\w,])\n(?=[a-z])")  # a sentence goes on in the next line
_ONLY_A_PATH = re.compile(r"\.\.?/[\w./-]+")
_AN_EXERCISE = re.compile(r"^exercise\b|\bexercise\.?$", re.IGNORECASE)
_LONGEST_TITLE = 100


def read(file: File, columns: Columns) -> Iterator[Item]:
    code = file.text(_MAX_BYTES)
    if _ONLY_A_PATH.fullmatch(code):  # as some tools save a link in a zip
        raise Refused("It is a link, and links are not followed.")
    marked = marked_answer(code)
    # A comment inside the answer is no statement.
    heading = _leading_comment(tidy((marked.starter if marked else code)[:5000]))
    title, _, statement = _WRAPPED.sub(" ", heading, count=1).partition("\n")
    if not 0 < len(title) <= _LONGEST_TITLE:
        title = readable(file.path.stem)
        statement = heading
    fields = {
        "id": str(file.path),
        "title": title.removesuffix("."),
        "statement": statement,
        "language": language_of_file(file.suffix, code),
        "code": code,
    }
    if marked:
        fields |= {"code": marked.solution, "starter": marked.starter}
    if marked or _AN_EXERCISE.search(title):
        fields["kind"] = "challenge"
    yield Item("", fields)


def language_of_file(suffix: str, code: str) -> str:
    """A source file's language. A header's suffix does not tell C from C++."""
    fitting = [name for name, each in LANGUAGES.items() if suffix in each.header_suffixes]
    likely = language_of(code, fitting) if len(fitting) > 1 else None
    return likely if likely in fitting else BY_SUFFIX[suffix].name


def _leading_comment(code: str) -> str:
    """The first comment that describes the program, without its author, date and links."""
    at = 0
    while found := _PREAMBLE.match(code, at) or _COMMENT.match(code, at):
        at = found.end()
        text = "".join(filter(None, found.groupdict().values()))
        lines = (line.strip().strip("#/*=-").strip() for line in text.split("\n"))
        description = "\n".join(line for line in lines if not _SAYS_NOTHING.match(line)).strip()
        if description and not _LICENCE.search(text):
            return description
    return ""

"""Checking code on its way in."""

from collections.abc import Sequence

from kcportal.common.errors import Refused
from recommender.syntax import UnreadableCode, error_line, likely_language
from recommender.syntax.source import split_lines

MAX_LINES = 5_000


def check_code(code: str, language: str) -> int | None:
    """Refuse code that cannot be taken in. A syntax error is no reason: its line is returned."""
    if not code.strip():
        raise Refused("There is no code.")
    if len(split_lines(code)) > MAX_LINES:
        raise Refused(f"The program has more than {MAX_LINES:,} lines.")
    try:
        return error_line(code, language)
    except UnreadableCode as error:
        raise Refused(str(error)) from error


def language_of(code: str, usual: Sequence[str] = ()) -> str:
    try:
        return likely_language(code, usual)
    except UnreadableCode as error:
        raise Refused(str(error)) from error

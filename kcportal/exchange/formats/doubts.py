"""Reasons to hold an activity that its own fields show, whatever format it came in."""

import re
from collections.abc import Mapping
from typing import Any

from kcportal.courses.holds import Hold
from kcportal.exchange.formats.guessing import LOOKS_LIKE_CODE
from kcportal.exchange.formats.markers import has_unknown_marks, marked_answer
from kcportal.exchange.formats.stubs import YOUR_CODE_HERE, is_test_code
from kcportal.exchange.formats.wording import (
    EXERCISE_TITLE,
    SOLUTION_TITLE,
    orders_a_program,
    prose_of,
)

_FOLD = re.compile(
    r"<(?:details|solution|answer|spoiler)\b"
    r"|<div[^<>]{0,200}(?:hid|sol|answer|none)|^\?\?\?\+? ",
    re.I | re.M,
)
_LABEL = re.compile(r"(?:^|(?<=[.?!] ))[^\n.?!:]{1,40}(?::|$)", re.MULTILINE)
_NUMBERED_EXERCISE = re.compile(r"\bexercises? \d", re.IGNORECASE)


def doubt_about(values: Mapping[str, Any], has_unknown_kind: bool) -> Hold | None:
    title, statement = values.get("title", ""), values.get("statement", "")
    if values.get("kind") == "challenge":
        handed_out = f"{values.get('starter', '')}\n{_code_in(statement)}"
        is_marked = has_unknown_marks(handed_out) or _has_an_answer(statement)
        return Hold.CONCEALED if is_marked else None
    code = values["code"]
    if has_unknown_marks(code) or marked_answer(code) or _has_an_answer(statement):
        return Hold.CONCEALED
    if is_test_code(code):
        return Hold.TEST
    if SOLUTION_TITLE.match(title):
        return Hold.AMONG_ANSWERS
    if "kind" in values:
        return None
    is_set_as_work = values.get("starter") or values.get("blanks") or YOUR_CODE_HERE.search(code)
    is_asked = EXERCISE_TITLE.match(title) or _NUMBERED_EXERCISE.search(title)
    is_ordered = orders_a_program(f"{title}.\n{statement}")
    return Hold.KIND if has_unknown_kind or is_set_as_work or is_asked or is_ordered else None


def _has_an_answer(statement: str) -> bool:
    """Whether a statement that came as plain text has a fold, or code under "Answer:"."""
    outside_code = re.sub(r"`[^`\n]*`", "", prose_of(statement))
    if _FOLD.search(outside_code):
        return True
    for label in _LABEL.finditer(statement[:20_000]):
        if SOLUTION_TITLE.match(label[0]) and label[0] in outside_code:
            return bool(LOOKS_LIKE_CODE.search(statement, label.end()))
    return False


def _code_in(statement: str) -> str:
    return "\n".join(statement.split("```")[1::2])

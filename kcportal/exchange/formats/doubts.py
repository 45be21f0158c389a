"""Reasons to hold an activity that its own fields show, whatever format it came in."""

from collections.abc import Mapping
from typing import Any

from kcportal.courses.holds import Hold
from kcportal.exchange.formats.markers import has_unknown_marks, marked_answer
from kcportal.exchange.formats.stubs import YOUR_CODE_HERE, is_test_code
from kcportal.exchange.formats.wording import EXERCISE_TITLE, SOLUTION_TITLE, orders_a_program


def doubt_about(values: Mapping[str, Any], has_unknown_kind: bool) -> Hold | None:
    title, statement = values.get("title", ""), values.get("statement", "")
    if values.get("kind") == "challenge":
        handed_out = f"{values.get('starter', '')}\n{_code_in(statement)}"
        return Hold.CONCEALED if has_unknown_marks(handed_out) else None
    code = values["code"]
    if has_unknown_marks(code) or marked_answer(code):
        return Hold.CONCEALED
    if is_test_code(code):
        return Hold.TEST
    if SOLUTION_TITLE.match(title):
        return Hold.AMONG_ANSWERS
    if "kind" in values:
        return None
    is_set_as_work = values.get("starter") or values.get("blanks") or YOUR_CODE_HERE.search(code)
    is_asked = EXERCISE_TITLE.match(title) or orders_a_program(f"{title}.\n{statement}")
    return Hold.KIND if has_unknown_kind or is_set_as_work or is_asked else None


def _code_in(statement: str) -> str:
    return "\n".join(statement.split("```")[1::2])

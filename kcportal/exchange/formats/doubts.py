"""Reasons to hold an activity that its fields show, whatever format it came in."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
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
from recommender.spoilers import FEWEST_PHRASES, Phrase, phrases_of

_FOLD = re.compile(
    r"<(?:details|solution|answer|spoiler)\b"
    r"|<div[^<>]{0,200}(?:hid|sol|answer|none)|^\?\?\?\+? ",
    re.I | re.M,
)
_LABEL = re.compile(r"(?:^|(?<=[.?!] ))[^\n.?!:]{1,40}(?::|$)", re.MULTILINE)
_NUMBERED_EXERCISE = re.compile(r"\bexercises? \d", re.IGNORECASE)
_SHARE_OF_AN_ANSWER = 0.7  # of a solution's phrases
_MOST_HOLDERS = 50  # a phrase that more solutions have tells nothing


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


def answers_beside_a_book(activities: Sequence[Mapping[str, Any]]) -> Iterator[int]:
    """Yield the places of the source files that have most of a solution from the book.

    Such a file is seldom in the topic of its exercise, so the guard of a lesson would miss it.
    """
    files = [
        (at, each)
        for at, each in enumerate(activities)
        if "section" not in each and each.get("kind") != "challenge"
    ]
    exercises = (
        each for each in activities if "section" in each and each.get("kind") == "challenge"
    )
    holders: dict[Phrase, list[int]] = defaultdict(list)
    sizes = {}
    for number, exercise in enumerate(exercises if files else ()):
        given = phrases_of(exercise.get("starter", ""), exercise["language"])
        own = phrases_of(exercise["code"], exercise["language"]) - given
        if len(own) >= FEWEST_PHRASES:
            sizes[number] = len(own)
            for phrase in own:
                holders[phrase].append(number)
    for at, file in files if sizes else ():
        lists = (holders.get(phrase, ()) for phrase in phrases_of(file["code"], file["language"]))
        shared = Counter(number for each in lists if len(each) <= _MOST_HOLDERS for number in each)
        if any(count >= _SHARE_OF_AN_ANSWER * sizes[number] for number, count in shared.items()):
            yield at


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

"""What looks wrong with an upload as a whole, and what would mend it."""

from collections import Counter
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from kcportal.common.text import counted
from kcportal.courses.models import Kind
from kcportal.exchange.formats.items import QUESTIONS
from kcportal.exchange.formats.pictures import MISSING
from kcportal.exchange.formats.stubs import is_test_code
from kcportal.exchange.records import Reading, Record

_TESTS = "tests"
_NO_STATEMENT = "no-statement"
_BROKEN = "broken"
_NO_PICTURE = "no-picture"
ONE_TOPIC = "one-topic"
_FEWEST_FOR_TOPICS = 30


class Remedy(StrEnum):
    BRING_BACK = "Bring them back"
    LEAVE_OUT = "Leave them out"
    DROP_CODE = "Import them unsolved"
    TOPICS_FROM_SECTIONS = "Make topics of the sections"


class Concern(NamedTuple):
    symptom: str  # which its rows have
    text: str
    remedy: Remedy | None


def symptom_of(record: Record) -> str:
    values = record.values
    is_challenge = values.get("kind") == Kind.CHALLENGE
    if is_challenge and is_test_code(values["code"]):
        return _TESTS
    if is_challenge and not values.get("statement"):
        return _NO_STATEMENT
    if MISSING in values.get("statement", ""):
        return _NO_PICTURE
    return _BROKEN if record.error_line else ""


def check_up(reading: Reading) -> Iterator[Concern]:
    yield from _about_topics(reading.records)
    symptoms = Counter(skip.symptom for skip in reading.skipped)
    symptoms.update(map(symptom_of, reading.records))
    for symptom, size in symptoms.most_common():
        if symptom:
            yield Concern(symptom, *_described(symptom, size))


def _described(symptom: str, size: int) -> tuple[str, Remedy | None]:
    has = "has" if size == 1 else "have"
    if symptom == _TESTS:
        return f"{counted(size, 'challenge')} {has} tests for a solution.", Remedy.DROP_CODE
    if symptom == _NO_STATEMENT:
        return f"{counted(size, 'challenge')} {has} no statement.", Remedy.LEAVE_OUT
    if symptom == _BROKEN:
        return f"{counted(size, 'program')} {has} a syntax error.", Remedy.LEAVE_OUT
    if symptom == _NO_PICTURE:
        text = f"{counted(size, 'statement')} {has} a picture that is not in the upload"
        return f"{text}, is larger than 2 MB, or is of a kind that browsers do not show.", None
    if symptom == QUESTIONS:
        text = f"{counted(size, 'exercise')} asked for no program, and gave no challenge."
        return text, Remedy.BRING_BACK
    return f"{symptom}, so the import leaves out {counted(size, 'file')}.", Remedy.BRING_BACK


def _about_topics(records: list[Record]) -> Iterator[Concern]:
    topics = {record.values.get("topic", "") for record in records}
    if len(topics) > 1 or len(records) < _FEWEST_FOR_TOPICS:
        return
    sections = {record.values.get("section", "") for record in records}
    text = (
        f"Everything is in one topic, “{topic}”."
        if (topic := topics.pop())
        else "Nothing has a topic."
    )
    yield Concern(ONE_TOPIC, text, Remedy.TOPICS_FROM_SECTIONS if len(sections) > 1 else None)

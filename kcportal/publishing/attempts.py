"""Help with a student's own attempt: a line, a sentence and an example, and never the repair."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from kcportal.common.errors import Refused
from kcportal.common.rates import Rate
from kcportal.common.text import storable
from kcportal.courses.for_students import without_solution
from kcportal.courses.markings import squeezed
from kcportal.courses.models import Activity
from kcportal.learning.examples import example_for
from kcportal.learning.hints import count_hint, hint_for
from kcportal.publishing.contents import Contents
from kcportal.publishing.help import Screen
from kcportal.publishing.pages import Shown
from kcportal.recommendations.catalogue import catalogue_of
from kcportal.recommendations.inventory import Snippet
from kcportal.recommendations.versions import NoModel
from recommender.mistakes import examiner
from recommender.mistakes.misconceptions import Misconception, misconceptions
from recommender.syntax.source import split_lines, unify_line_ends

MOST_CHARACTERS = 10_000
MOST_LINES = 300

_SENTENCES = {
    examiner.SYNTAX: "The program cannot be read from about here. The cause may be earlier.",
    examiner.UNFINISHED: "There is not enough here to go by yet. Write some more, and ask again.",
    examiner.FUNCTION_NAME: "Compare your functions' names with those that the task asks for.",
    examiner.UNKNOWN: "The portal has no hint that it is sure of. "
    "That does not mean that your program is right, so run it and test it.",
}
# For each course, since a whole class may sit behind one address.
_attempts = Rate(per_minute=600)


class TooMany(Refused):
    pass


class Hint(NamedTuple):
    is_sure: bool
    name: str
    sentence: str
    line: int | None = None
    example: Shown | None = None

    @property
    def advice(self) -> str:
        if not self.line:
            return ""
        if self.is_sure:
            return f"Look at line {self.line}."
        return f"Your program may be right. If it fails, look at line {self.line}."


def help_with(challenge: Activity, code: str, contents: Contents, has_failed: bool = False) -> Hint:
    """The caller has checked that the challenge is open to students, with this help switched on."""
    code = unify_line_ends(storable(code))
    if len(code) > MOST_CHARACTERS or len(split_lines(code)) > MOST_LINES:
        raise Refused(f"Hints are for up to {MOST_LINES} lines and {MOST_CHARACTERS:,} characters.")
    if not _attempts.allows(challenge.course_id):
        raise TooMany("Very many hints were asked for just now. Please try again in a minute.")
    given = without_solution(challenge).code
    has_gaps = "____" in code and "____" in given
    if has_gaps or squeezed(code) in ("", squeezed(given)):
        return Hint(False, "", _SENTENCES[examiner.UNFINISHED])
    mistake = hint_for(challenge, code)
    line = next(iter(mistake.suspects), None)
    if not (misconception := misconceptions().get(mistake.key)):
        is_sure = mistake.key in (examiner.SYNTAX, examiner.FUNCTION_NAME)
        name = examiner.name_of(mistake.key) if is_sure else ""
        return Hint(is_sure, name, _SENTENCES[mistake.key], line if is_sure else None)
    is_sure = has_failed or not mistake.may_be_right
    if is_sure:
        count_hint(challenge, mistake.key)
    example = _example_of(misconception, mistake, challenge, contents)
    return Hint(is_sure, misconception.name, misconception.sentence, line, example)


def _example_of(
    misconception: Misconception, mistake: examiner.Mistake, challenge: Activity, contents: Contents
) -> Shown | None:
    repaired = None
    if mistake.repair:
        program = Activity(code=mistake.repair.code, language=challenge.language)
        repaired = Snippet(program, dict.fromkeys(mistake.repair_lines, 1.0))
    screen = Screen(contents.lessons, challenge)

    def may_be_shown(example: Activity) -> bool:
        return not screen.obstacle_to(example)

    with suppress(NoModel):
        catalogue = catalogue_of(challenge.course)
        published = np.isin(catalogue.pks, list(contents.published()))
        if found := example_for(
            catalogue, misconception, challenge, repaired, published, may_be_shown
        ):
            example = without_solution(found.activity)
            return Shown(example, example.title, rails=[("A", found.rail)])
    return None

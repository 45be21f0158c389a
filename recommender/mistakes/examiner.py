"""Finding the faulty line of a failed attempt, and naming its mistake."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from recommender.learning.submissions import Submission
from recommender.mistakes.comparison import Comparison
from recommender.mistakes.misconceptions import misconceptions
from recommender.mistakes.programs import Reading
from recommender.mistakes.solutions import Solutions
from recommender.mistakes.suspicion import Evidence, Flaws, evidence_in, suspicion_of

SYNTAX = "SYNTAX"
UNFINISHED = "UNFINISHED"
FUNCTION_NAME = "FUNCTION_NAME"
UNKNOWN = "UNKNOWN"
_AS_A_WHOLE = {
    SYNTAX: "Does not parse",
    UNFINISHED: "Left unfinished",
    FUNCTION_NAME: "Does not define the function that was asked for",
    UNKNOWN: "Cause unknown",
}

_FEWEST_TO_TELL = 3  # solutions, that a function's name is asked for
_SOLUTIONS_READ = 60
_READINGS_KEPT = 400
_HARMLESS_FROM = 0.05  # the share of solutions with a flaw, from which it is none
_SUSPECTS = 3


class Mistake(NamedTuple):
    key: str  # of a misconception, or one of the four above
    suspects: list[int] = []  # lines, the likeliest first. There is none where it is unsure
    repair: Submission | None = None
    repair_lines: list[int] = []
    change: str = ""  # such as "x < 9 → x <= 9"
    may_be_right: bool = False  # it only differs from a solution, and is not known to fail


def name_of(key: str) -> str:
    return misconceptions()[key].name if key in misconceptions() else _AS_A_WHOLE.get(key, key)


def kc_behind(key: str) -> str:
    return misconceptions()[key].kc if key in misconceptions() else ""


def is_a_lesson(key: str) -> bool:
    return key in misconceptions() and misconceptions()[key].is_a_lesson


class Examiner:
    """Examines the attempts at one problem. Without solutions, it has the rules alone."""

    def __init__(self, passing: Sequence[Submission]) -> None:
        self._read = lru_cache(_READINGS_KEPT)(Reading)
        self._passed = len(passing)
        commonest = (each for each, _ in Counter(passing).most_common(_SOLUTIONS_READ))
        self._solutions = Solutions([self._read(each) for each in commonest if not each.error_line])

    def mistake_in(
        self,
        submission: Submission,
        own_repair: Submission | None = None,
        other_tries: Sequence[Submission] = (),
    ) -> Mistake:
        """`own_repair` is its student's next passing attempt, and `other_tries` failed like it."""
        if submission.error_line:
            return Mistake(SYNTAX, [submission.error_line])
        attempt = self._read(submission)
        if whole := self._as_a_whole(attempt):
            return whole
        flaws = self._flaws_in(attempt)
        repair = self._read(own_repair) if own_repair and not own_repair.error_line else None
        mended = Comparison(attempt, repair, is_its_own=True) if repair else None
        if repair:
            flaws = {key: lines for key, lines in flaws.items() if key not in repair.flaws}
        if mended and len(mended.lines) == 1:  # no other evidence could outweigh that
            return _named(list(mended.lines), flaws, [mended])
        if not (self._solutions.size or mended):
            return _by_a_rule(flaws, [])

        nearest = self._solutions.nearest(attempt)
        evidence = evidence_in(attempt, self._solutions, nearest, flaws, other_tries)
        suspicion = suspicion_of(evidence, mended.lines if mended else ())
        repairs = [Comparison(attempt, each.solution, each.differences) for each in nearest]
        repairs.sort(key=lambda each: len(each.differences))
        repairs = [mended, *repairs] if mended else repairs
        was_changed = mended and mended.is_a_repair and set(suspicion.lines[:1]) & set(mended.lines)
        if suspicion.is_sure or was_changed:
            mistake = _named(suspicion.lines[:_SUSPECTS], flaws, repairs)
            if is_a_lesson(mistake.key) or not flaws:
                return mistake
        return _by_a_rule(flaws, repairs)

    def hint_for(self, submission: Submission) -> Mistake:
        """The mistake in a program that may also be right, which takes more evidence."""
        mistake = self.mistake_in(submission)
        if mistake.key in (SYNTAX, UNFINISHED, FUNCTION_NAME):
            return mistake
        attempt = self._read(submission)
        flaws = self._flaws_in(attempt)
        if mistake.key in flaws:
            return mistake
        if is_a_lesson(mistake.key):
            nearest = self._solutions.nearest(attempt)
            if min((len(each.differences) for each in nearest), default=0) == 1:
                return mistake._replace(may_be_right=True)
        return _by_a_rule(flaws, [])

    def evidence_in(self, submission: Submission, other_tries: Sequence[Submission]) -> Evidence:
        attempt = self._read(submission)
        nearest = self._solutions.nearest(attempt)
        return evidence_in(attempt, self._solutions, nearest, self._flaws_in(attempt), other_tries)

    def _as_a_whole(self, attempt: Reading) -> Mistake | None:
        solutions = self._solutions
        if attempt.is_empty and not solutions.may_be_empty:
            return Mistake(UNFINISHED)
        if self._passed >= _FEWEST_TO_TELL and solutions.functions - attempt.functions.keys():
            return Mistake(FUNCTION_NAME, list(attempt.functions.values())[:1])
        return None

    def _flaws_in(self, attempt: Reading) -> Flaws:
        """What it shows by itself, unless passing programs show that too."""
        solutions = self._solutions

        def is_a_fault(key: str) -> bool:
            misconception = misconceptions()[key]
            if misconception.solutions and key not in solutions.fulfil - attempt.fulfils:
                return False
            return solutions.flaws[key] <= _HARMLESS_FROM * solutions.size

        return {key: lines for key, lines in attempt.flaws.items() if is_a_fault(key)}


def _named(suspects: list[int], flaws: Flaws, comparisons: Sequence[Comparison]) -> Mistake:
    """The mistake on the first of these lines, with the first program that mends just that."""
    line = suspects[0]
    key = next((key for key in flaws if line in flaws[key]), "")
    for comparison in comparisons:
        difference = comparison.at(line)
        if not (comparison.is_a_repair and (difference or line in comparison.lines)):
            continue
        key = key or (difference and comparison.explanation_of(difference)) or UNKNOWN
        lines = [difference.new.term.line] if difference and difference.new else []
        return Mistake(
            key, suspects, comparison.passing.submission, lines, comparison.change_on(line)
        )
    return Mistake(key or UNKNOWN, suspects)


def _by_a_rule(flaws: Flaws, comparisons: Sequence[Comparison]) -> Mistake:
    for key in flaws:
        return _named(flaws[key][:_SUSPECTS], {key: flaws[key]}, comparisons)
    return Mistake(UNKNOWN)

"""The examples that students may get as help with a challenge."""

import numpy as np

from kcportal.bundles.lessons import Lessons
from kcportal.common.precedence import give_way
from kcportal.courses.for_students import without_solution
from kcportal.courses.guard import Secrets
from kcportal.courses.models import Activity, Kind
from kcportal.recommendations.catalogue import Catalogue
from kcportal.recommendations.models import Ruling
from kcportal.recommendations.ranking import Filters, Match, recommend
from kcportal.recommendations.standings import Standing, standings_of
from recommender.vectors import Mask

_MOST_SUGGESTIONS = 3
_MOST_TRIES = 6


class Screen:
    """Keeps from one challenge's help whatever would give it, or one near it, away."""

    def __init__(self, lessons: Lessons, challenge: Activity) -> None:
        self._lessons = lessons
        self._challenge = challenge
        if lesson := lessons.lesson_of.get(challenge.pk):
            self._secrets = lesson.secrets()
            self._beside = lessons.unit_of[challenge.pk].members
        else:  # it was added a moment ago
            self._secrets = Secrets([challenge])
            self._beside = (challenge.pk,)
        self._obstacles: dict[int, str] = {}

    def obstacle_to(self, example: Activity) -> str:
        """A sentence on why students cannot get it as help, or nothing if they can."""
        if example.pk not in self._obstacles:
            self._obstacles[example.pk] = self._obstacle_to(example)
        return self._obstacles[example.pk]

    def _obstacle_to(self, example: Activity) -> str:
        if example.kind != Kind.EXAMPLE:
            return "It is no example."
        if example.hold:
            return "It is held back from students."
        first, second = sorted([example.pk, self._challenge.pk])
        decisions = self._lessons.course.decisions
        if decisions.filter(first=first, second=second, ruling=Ruling.BLOCK).exists():
            return "An instructor has blocked it for this challenge."
        confirmed = self._lessons.guard.confirmed
        leaks = list(self._secrets.leaks_in(without_solution(example), self._beside))
        if own := [leak.spoiler for leak in leaks if leak.challenge == self._challenge.pk]:
            return f"It {own[0].value} this challenge."
        if others := [leak.spoiler for leak in leaks if leak.digest not in confirmed]:
            return f"It {others[0].value} another challenge of this topic."
        if not self._lessons.for_students([example]):
            return "It is kept back, as it would spoil a challenge of its own topic."
        return ""

    def best(self, catalogue: Catalogue, among: Mask, top: int) -> list[Match]:
        """The challenge's list among these rows, without the examples that have an obstacle."""
        among = among.copy()
        standings = standings_of(catalogue, self._challenge)
        for _ in range(_MOST_TRIES):
            give_way()
            matches = recommend(
                catalogue, self._challenge, Filters(Kind.EXAMPLE), top, standings, among
            )
            examples = catalogue.course.activities.in_bulk([each.entry.pk for each in matches])
            fit = {pk for pk, example in examples.items() if not self.obstacle_to(example)}
            unfit = [
                catalogue.row_of[each.entry.pk] for each in matches if each.entry.pk not in fit
            ]
            if not unfit:
                break
            among[unfit] = False
        return [match for match in matches if match.entry.pk in fit]

    def suggestions(self, catalogue: Catalogue, published: set[int]) -> list[Match]:
        """Return the examples that people vouch for, and then others that are likely to help."""

        def is_likely(match: Match) -> bool:
            if match.standing in (None, Standing.SUGGESTED):
                return catalogue.thresholds.strength_of(match.score) != "weak"
            return match.standing is not Standing.WRONG

        among = np.isin(catalogue.pks, list(published))
        return list(filter(is_likely, self.best(catalogue, among, _MOST_SUGGESTIONS)))

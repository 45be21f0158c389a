"""How well a model's scores agree with a course's bundles and verdicts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kcportal.audits.models import Rating, Verdict
from kcportal.courses.models import Activity, Course
from kcportal.evaluation.labels import labels_of
from kcportal.recommendations.catalogue import Catalogue
from recommender.evaluation.retrieval import ask, by_score
from recommender.ranking import Index
from recommender.vectors import Floats

_CLEAR_DROP = 0.05


@dataclass(frozen=True)
class Quality:
    reciprocal_ranks: Floats  # of each bundled activity's first mate
    wins: Floats  # for each pair judged good, the share of pairs judged wrong that it outscores

    @property
    def summary(self) -> dict[str, float]:
        figures = {"bundles": self.reciprocal_ranks, "verdicts": self.wins}
        return {name: float(values.mean()) for name, values in figures.items() if len(values)}

    def is_clearly_worse_than(self, other: "Quality") -> bool:
        """By a margin that matters, and by twice its standard error."""
        for drops in (other.reciprocal_ranks - self.reciprocal_ranks, other.wins - self.wins):
            if len(drops) > 1 and drops.mean() > max(
                _CLEAR_DROP, 2 * drops.std(ddof=1) / len(drops) ** 0.5
            ):
                return True
        return False


class Yardstick:
    """The course as it is now, so that any two models are asked the same questions."""

    def __init__(self, course: Course, activities: Sequence[Activity]) -> None:
        self._activities = activities
        self._labels = labels_of(course, activities)
        row_of = {activity.pk: row for row, activity in enumerate(activities)}
        judged = (
            Verdict.objects.fresh()
            .filter(course=course)
            .values_list("activity", "recommended", "rating")
        )
        known = [(row_of[a], row_of[b], r) for a, b, r in judged if a in row_of and b in row_of]
        self._good, self._wrong = (
            np.array([(a, b) for a, b, given in known if given == rating], int).reshape(-1, 2).T
            for rating in (Rating.GOOD, Rating.WRONG)
        )

    def measure_stored(self, catalogue: Catalogue) -> Quality:
        return self.measure(Index(catalogue.vectors_of(self._activities)))

    def measure(self, index: Index) -> Quality:
        asked = ask(by_score(index.scores_of, self._labels), self._labels)
        queries = [query for each in asked.values() for query in each]
        good, wrong = index.pair_scores(*self._good), np.sort(index.pair_scores(*self._wrong))
        wins = np.searchsorted(wrong, good) / len(wrong) if len(wrong) else np.zeros(0)
        return Quality(np.array([1 / query.ranks[0] for query in queries]), wins)

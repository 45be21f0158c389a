"""How well a model's scores agree with the bundles and verdicts that it did not learn from."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from kcportal.courses.models import Activity, Course
from kcportal.evaluation.judgements import Pair, verdicts_of
from kcportal.evaluation.labels import labels_of
from kcportal.recommendations.catalogue import Catalogue
from kcportal.recommendations.entries import Entry
from recommender.evaluation.retrieval import MAX_QUERIES, ask, by_score
from recommender.vectors import Floats, Mask

_CLEAR_DROP = 0.05

Scorer = Callable[[int], Floats]  # a row's score against every row


@dataclass(frozen=True)
class Quality:
    reciprocal_ranks: Floats  # of each bundled activity's first mate
    # These three have a value for each verdict.
    labels: Floats
    scores: Floats
    is_first: Mask  # the model puts the judged match first

    @property
    def wins(self) -> Floats:
        """For each pair judged good, the share of pairs judged wrong that it outscores."""
        good = self.scores[self.labels == 1]
        wrong = np.sort(self.scores[self.labels == 0])
        return np.searchsorted(wrong, good) / len(wrong) if len(wrong) else np.zeros(0)

    @property
    def summary(self) -> dict[str, Any]:
        means = {"bundles": self.reciprocal_ranks, "verdicts": self.wins}
        summary: dict[str, Any] = {n: float(each.mean()) for n, each in means.items() if len(each)}
        if len(firsts := self.labels[self.is_first]):
            summary["precision"] = {"good": int((firsts == 1).sum()), "judged": len(firsts)}
        return summary

    def is_clearly_worse_than(self, other: "Quality") -> bool:
        """Whether it is worse by a margin that matters, and by twice its standard error."""
        for drops in (other.reciprocal_ranks - self.reciprocal_ranks, other.wins - self.wins):
            if len(drops) > 1:
                standard_error = drops.std(ddof=1) / len(drops) ** 0.5
                if drops.mean() > max(_CLEAR_DROP, 2 * standard_error):
                    return True
        return False


class HeldOut:
    """The course as it is now, so that any two models are asked the same questions."""

    def __init__(
        self,
        course: Course,
        activities: Sequence[Activity | Entry],
        learned: Collection[Pair],
        most_queries: int = MAX_QUERIES,
    ) -> None:
        self._activities = activities
        self._most_queries = most_queries
        self._labels = labels_of(course, activities, learned)
        row_of = {activity.pk: row for row, activity in enumerate(activities)}
        self._verdicts = [
            (row_of[said.activity], row_of[said.other], said.label)
            for said in verdicts_of(course)
            if said.pair not in learned and said.pair <= row_of.keys()
        ][-2 * most_queries :]

    def measure_stored(self, catalogue: Catalogue) -> Quality:
        """Measure a stored version. An activity that the catalogue lacks scores 0."""
        rows = np.array([catalogue.row_of.get(each.pk, -1) for each in self._activities], int)

        def scores_of(row: int) -> Floats:
            scores = catalogue.scores(catalogue.vector_of(self._activities[row]))
            by_activity: Floats = np.append(scores, 0)[rows]
            return by_activity

        return self.measure(scores_of)

    def measure(self, scores_of: Scorer) -> Quality:
        labels = self._labels
        asked = ask(by_score(scores_of, labels), labels, self._most_queries)
        ranks = np.array([query.ranks[0] for queries in asked.values() for query in queries])
        verdicts = np.zeros((3, len(self._verdicts)))
        for at, (row, other, label) in enumerate(self._verdicts):
            scores = scores_of(row)
            is_rival = labels.is_example == labels.is_example[other]
            is_rival &= labels.languages == labels.languages[other]
            is_rival[row] = False
            verdicts[:, at] = label, scores[other], scores[other] >= scores[is_rival].max(initial=0)
        return Quality(1 / ranks, verdicts[0], verdicts[1], verdicts[2] > 0)

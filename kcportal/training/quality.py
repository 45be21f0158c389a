"""How well a model's scores agree with the bundles and verdicts that it did not learn from."""

from collections.abc import Collection, Sequence

import numpy as np

from kcportal.courses.models import Activity, Course
from kcportal.evaluation.judgements import Pair, verdicts_of
from kcportal.evaluation.labels import labels_of
from kcportal.recommendations.catalogue import Catalogue
from kcportal.recommendations.entries import Entry
from kcportal.recommendations.scoring import scores_for
from recommender.evaluation.quality import Quality
from recommender.evaluation.retrieval import MAX_QUERIES, Scorer, ask, by_score
from recommender.vectors import Floats, Mask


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

        def scores_of(row: int, sought: Mask) -> Floats:
            allowed = np.zeros(len(catalogue.pks), bool)
            allowed[rows[sought & (rows >= 0)]] = True
            scores = scores_for(catalogue, self._activities[row], allowed)
            by_activity: Floats = np.append(scores, 0)[rows]
            return by_activity

        return self.measure(scores_of)

    def measure(self, scores_of: Scorer) -> Quality:
        labels = self._labels
        asked = ask(by_score(scores_of, labels), labels, self._most_queries)
        ranks = np.array([query.ranks[0] for queries in asked.values() for query in queries])
        verdicts = np.zeros((3, len(self._verdicts)))
        for at, (row, other, label) in enumerate(self._verdicts):
            is_rival = labels.is_example == labels.is_example[other]
            is_rival &= labels.languages == labels.languages[other]
            scores = scores_of(row, is_rival)
            # The judged one may be no candidate among so many.
            score = scores[other] or scores_of(row, np.arange(len(is_rival)) == other)[other]
            verdicts[:, at] = label, score, score >= scores.max()
        return Quality(1 / ranks, verdicts[0], verdicts[1], verdicts[2] > 0)

"""The activities that the second stage is asked about."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import sparse

from recommender.cues import Cues
from recommender.ranking import Index, best
from recommender.second_stage import Lineup, Pairs, Seat
from recommender.vectors import Floats, Indices, Mask, Vector

MOST_ALIKE = 50
_NEAREST = 15


def candidates_of(
    likeness: Floats, place: int, places: Indices, allowed: Mask, count: int = MOST_ALIKE
) -> Indices:
    """The allowed rows that are most alike, and those just before a place in the book."""
    alike = best(likeness, allowed, count)
    near = best(places * (places < place), allowed, _NEAREST) if place else []
    return np.array(sorted({*alike, *near}), int)


class Field:
    """A whole course in memory, as training has it."""

    def __init__(
        self, vectors: Sequence[Vector], cues: Sequence[Cues], seats: Sequence[Seat]
    ) -> None:
        self._vectors = vectors
        self._lineup = Lineup(cues, seats)
        self._places = np.array([seat.place for seat in seats], int)
        self._is_challenge = np.array([seat.is_challenge for seat in seats], bool)

    @cached_property
    def index(self) -> Index:
        return Index(self._vectors)

    def pairs(self, left: Indices, right: Indices) -> Pairs:
        return self._lineup.pairs(left, right, self.index.pair_scores(left, right))

    def candidates(self, row: int, allowed: Mask) -> tuple[Indices, Pairs]:
        likeness = self.index.scores_of(row)
        allowed = allowed & (np.arange(len(allowed)) != row)
        rows = candidates_of(likeness, self._places[row], self._places, allowed)
        return rows, self._lineup.pairs(np.full(len(rows), row), rows, likeness[rows])

    def scores(self, row: int, allowed: Mask, weights: Floats) -> Floats:
        """A score for every row. What is no candidate has 0."""
        rows, pairs = self.candidates(row, allowed)
        scores = np.zeros(len(allowed))
        scores[rows] = pairs.scores(weights)
        return scores

    def graph(self, languages: Sequence[str], weights: Floats) -> sparse.csr_array:
        """The scores of each row's nearest, as a symmetric matrix.

        They are chosen within a language, or its twins in others would crowd them out.
        """
        edges = [np.zeros((3, 0))]
        for language in sorted(set(languages)):
            rows = np.flatnonzero(np.array(languages) == language)
            index = Index([self._vectors[row] for row in rows.tolist()])
            alike = index.neighbours()
            near = _just_before(self._places[rows], self._is_challenge[rows])
            left, right = np.unique(np.sort(np.hstack([alike, near]), axis=0), axis=1)
            pairs = self._lineup.pairs(rows[left], rows[right], index.pair_scores(left, right))
            edges.append(np.array([rows[left], rows[right], pairs.scores(weights)]))
        left, right, scores = np.hstack(edges)
        shape = len(languages), len(languages)
        half = sparse.csr_array((scores, (left.astype(int), right.astype(int))), shape, np.float32)
        return half + half.T


def _just_before(places: Indices, is_challenge: Mask) -> Indices:
    """Two rows: each challenge of a book, over each of the last examples before it."""
    examples = np.flatnonzero(~is_challenge & (places > 0))
    examples = examples[np.argsort(places[examples])]
    challenges = np.flatnonzero(is_challenge & (places > 0))
    ends = np.searchsorted(places[examples], places[challenges])
    earlier = ends[:, None] - np.arange(1, _NEAREST + 1)
    owners, _ = np.nonzero(earlier >= 0)
    return np.array([challenges[owners], examples[earlier[earlier >= 0]]])

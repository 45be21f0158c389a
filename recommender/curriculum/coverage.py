"""Where each KC is first shown, practised and last seen, and which KCs a map has and names."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from scipy import sparse

from recommender.curriculum.syllabus import Syllabus
from recommender.kcs.tagging import telling_first
from recommender.kcs.vocabulary import is_basic, vocabulary
from recommender.vectors import Floats, Indices, Mask

MOST_COLUMNS = 100


class Coverage(NamedTuple):
    """One KC's activities, counted by step. A step is None where there is no such activity."""

    key: str
    examples: list[int]
    challenges: list[int]

    @property
    def counts(self) -> list[int]:
        return [a + b for a, b in zip(self.examples, self.challenges, strict=True)]

    @property
    def first_seen(self) -> int | None:
        return min(_steps_with(self.counts), default=None)

    @property
    def first_shown(self) -> int | None:
        return min(_steps_with(self.examples), default=None)

    @property
    def first_practised(self) -> int | None:
        return min(_steps_with(self.challenges), default=None)

    @property
    def last_seen(self) -> int | None:
        return max(_steps_with(self.counts), default=None)


def _steps_with(counts: list[int]) -> list[int]:
    return [step for step, count in enumerate(counts) if count]


def coverage_of(syllabus: Syllabus, topics: int) -> list[Coverage]:
    """The KCs that some topic has, in the order in which they come up, without basic ones."""
    groups = 2 * syllabus.steps + ~syllabus.is_example
    counts = count_by_group(syllabus.has, groups, 2 * topics + 2)[: 2 * topics]
    found = [
        Coverage(key, column[::2].tolist(), column[1::2].tolist())
        for key, column in zip(syllabus.keys, counts.T, strict=True)
        if column.any() and not is_basic(key)
    ]
    return sorted(
        found, key=lambda kc: (kc.first_seen, kc.key not in vocabulary(), -sum(kc.counts))
    )


def map_columns(programs: Counter[str]) -> list[str]:
    """Choose a map's KCs, given how many programs have each.

    They are the commonest. The most telling come first, and so win a tie for a cell's label.
    """
    keys = [key for key, _ in programs.most_common(MOST_COLUMNS)]
    if len(keys) < 2:  # A map starts from two principal components.
        keys = list({*keys, *filter(is_basic, vocabulary())})
    return sorted(keys, key=telling_first)


def count_by_group(uses: Mask, groups: Indices, size: int) -> Indices:
    """For each group of rows and each column, how many of those rows have it."""
    rows = np.arange(len(groups))
    members = sparse.csr_array((np.ones(len(rows), np.int32), (groups, rows)), (size, len(rows)))
    counts: Indices = members @ uses
    return counts


def distinctiveness(counts: Indices, sizes: Indices) -> Floats:
    """Return each KC's term in each cell's Kullback-Leibler divergence from the course.

    A KC that at most half of the cell's programs use gets minus infinity.
    """
    in_cell = counts / sizes.clip(1)[:, None]
    overall = counts.sum(axis=0) / max(1, sizes.sum())
    terms = in_cell * np.log(in_cell.clip(1e-9) / overall.clip(1e-9))
    return np.where(in_cell > 0.5, terms, -np.inf)

"""Does each activity find its bundle-mates of the other kind?"""

import random
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from recommender.vectors import Floats, Indices, Mask

MAX_QUERIES = 500  # in each direction; past that, a fixed sample
_RESAMPLES = 1_000


class Labels(NamedTuple):
    """One value for each activity. Bundles and topics are numbers, with 0 for none."""

    is_example: NDArray[np.bool_]
    bundles: NDArray[Any]
    topics: NDArray[Any]
    languages: NDArray[Any]


# The rows that are listed for a row, best first, given the rows that are sought.
Ranker = Callable[[int, Mask], Indices]
Scorer = Callable[[int, Mask], Floats]  # likewise, but a score for every row


class Query(NamedTuple):
    row: int
    ranks: list[float]  # of its mates; infinite for one that is not listed
    first: int  # the row that came first, or its own if none did
    mate: int  # the mate that came highest

    @property
    def figures(self) -> tuple[float, float, float, float]:
        precision = np.mean([found / rank for found, rank in enumerate(self.ranks, 1)])
        return self.ranks[0] == 1, self.ranks[0] <= 5, 1 / self.ranks[0], float(precision)


METRICS = ("top1", "top5", "mrr", "map")


def by_score(scores_of: Scorer, labels: Labels) -> Ranker:
    """Lists every candidate. Ties count against the bundle-mates."""

    def rank(row: int, sought: Mask) -> Indices:
        candidates = np.flatnonzero(sought)
        is_mate = labels.bundles[candidates] == labels.bundles[row]
        return candidates[np.lexsort((is_mate, -scores_of(row, sought)[candidates].round(6)))]

    return rank


def ask(ranker: Ranker, labels: Labels, most: int = MAX_QUERIES) -> dict[str, list[Query]]:
    """The queries of each direction that has any, keyed by what is looked for."""
    examples = labels.is_example
    directions = {"examples": (~examples, examples), "challenges": (examples, ~examples)}
    if len(set(examples.tolist())) < 2:
        directions = {"activities": (np.ones_like(examples), np.ones_like(examples))}
    asked = {}
    for name, (askers, sought) in directions.items():
        rows = np.flatnonzero(askers & (labels.bundles > 0)).tolist()
        rows = sorted(random.Random(0).sample(rows, min(len(rows), most)))
        if queries := [q for row in rows if (q := _query(row, ranker, sought, labels))]:
            asked[name] = queries
    return asked


def _query(row: int, ranker: Ranker, sought: Mask, labels: Labels) -> Query | None:
    sought = sought & (labels.languages == labels.languages[row])
    sought[row] = False
    mates = np.flatnonzero(sought & (labels.bundles == labels.bundles[row]))
    if not len(mates):
        return None
    listed = ranker(row, sought)
    ranks = np.full(len(sought), np.inf)
    ranks[listed] = np.arange(1, len(listed) + 1)
    first = int(listed[0]) if len(listed) else row
    return Query(row, sorted(ranks[mates].tolist()), first, int(mates[ranks[mates].argmin()]))


def summarise(queries: Sequence[Query]) -> dict[str, dict[str, float]]:
    """Each metric's mean, with a 95% bootstrap interval over the queries."""
    figures = np.array([query.figures for query in queries])
    resampled = np.random.default_rng(0).choice(figures, (_RESAMPLES, len(figures))).mean(axis=1)
    columns = zip(figures.mean(axis=0), *np.percentile(resampled, [2.5, 97.5], axis=0), strict=True)
    return {
        metric: dict(zip(("mean", "low", "high"), map(float, column), strict=True))
        for metric, column in zip(METRICS, columns, strict=True)
    }


def mean_reciprocal_rank(asked: dict[str, list[Query]]) -> float | None:
    by_direction = [np.mean([1 / query.ranks[0] for query in each]) for each in asked.values()]
    return float(np.mean(by_direction)) if asked else None

"""Does each activity find its bundle-mates of the other kind?"""

import random
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from recommender.vectors import Floats

MAX_QUERIES = 500  # in each direction; past that, a fixed sample
_RESAMPLES = 1_000


class Labels(NamedTuple):
    """One value for each activity. Bundles and topics are numbers, with 0 for none."""

    is_example: NDArray[np.bool_]
    bundles: NDArray[Any]
    topics: NDArray[Any]
    languages: NDArray[Any]


class Query(NamedTuple):
    row: int
    ranks: list[int]  # of its mates; ties count against them
    first: int  # the row that came first
    mate: int  # the mate that came highest

    @property
    def figures(self) -> tuple[float, float, float, float]:
        precision = np.mean([found / rank for found, rank in enumerate(self.ranks, 1)])
        return self.ranks[0] == 1, self.ranks[0] <= 5, 1 / self.ranks[0], float(precision)


METRICS = ("top1", "top5", "mrr", "map")


def ask(scores_of: Callable[[int], Floats], labels: Labels) -> dict[str, list[Query]]:
    """The queries of each direction that has any, keyed by what is looked for."""
    examples = labels.is_example
    directions = {"examples": (~examples, examples), "challenges": (examples, ~examples)}
    if len(set(examples.tolist())) < 2:
        directions = {"activities": (np.ones_like(examples), np.ones_like(examples))}
    asked = {}
    for name, (askers, sought) in directions.items():
        rows = np.flatnonzero(askers & (labels.bundles > 0)).tolist()
        rows = sorted(random.Random(0).sample(rows, min(len(rows), MAX_QUERIES)))
        if queries := [q for row in rows if (q := _query(row, scores_of, sought, labels))]:
            asked[name] = queries
    return asked


def _query(
    row: int, scores_of: Callable[[int], Floats], sought: NDArray[np.bool_], labels: Labels
) -> Query | None:
    candidates = np.flatnonzero(sought & (labels.languages == labels.languages[row]))
    candidates = candidates[candidates != row]
    is_mate = labels.bundles[candidates] == labels.bundles[row]
    if not is_mate.any():
        return None
    order = np.lexsort((is_mate, -scores_of(row)[candidates].round(6)))
    places = np.flatnonzero(is_mate[order])
    ranked = candidates[order]
    return Query(row, (places + 1).tolist(), int(ranked[0]), int(ranked[places[0]]))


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

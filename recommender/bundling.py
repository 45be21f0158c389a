"""Proposed bundles: average-linkage clustering on the sparse neighbour graph.

Clusters are found by the nearest-neighbour chain (Murtagh, 1983). It gives what merging the most
similar pair first would give, and looks only at the surroundings of the activity that is asked for.
That holds with constraints too, since two clusters that may not join still may not when grown.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache
from scipy import sparse

from recommender.vectors import Floats, Indices, Mask

_LOWEST_CUT = 0.35
_SHARE_OF_A_TYPICAL_MATCH = 2 / 3
_ROWS_OF_EDGES_KEPT = 2_000  # as dictionaries, which take ten times the graph's memory
_FIT_OF_A_MEMBER = 0.85  # of the best fit in its cluster
_BUNDLES_TO_LEARN_FROM = 5
_MINORITY = 0.2  # a kind of activity or of bundle that is rarer than this is the exception
_EXAMPLES_IN_A_SERIES = 3
_USUAL_MEMBERS = 4  # an example and three challenges

Rows = tuple[int, ...]


class Shape(NamedTuple):
    """What a course's bundles look like."""

    most_examples: int = 1
    most_members: int = _USUAL_MEMBERS
    has_both_kinds: bool = True


class Order(NamedTuple):
    """Each row's place in the course, and the first step at which students may get it."""

    steps: Indices
    ready_at: Indices


@dataclass(frozen=True, eq=False)
class Cluster:
    rows: Rows
    examples: int
    is_curated: bool
    step: int  # that of its earliest member
    ready_at: int  # that of its most demanding proposed member
    similarity: float = 1  # of its two parts
    parts: tuple[Cluster, ...] = ()


class _Link(NamedTuple):
    similarity: float
    partner: Cluster


def best_scores(graph: sparse.csr_array) -> Floats:
    """Each row's highest score."""
    has_edges = np.diff(graph.indptr) > 0
    best = np.zeros(graph.shape[0])
    best[has_edges] = np.maximum.reduceat(graph.data, graph.indptr[:-1][has_edges])
    return best


def natural_cut(graph: sparse.csr_array) -> float:
    """The default cut.

    A share of a typical best match, since how close bundle-mates are varies by course.
    """
    typical = float(np.median(best_scores(graph))) if graph.nnz else 0
    return max(_LOWEST_CUT, _SHARE_OF_A_TYPICAL_MATCH * typical)


def shape_of_bundles(bundles: Collection[Rows], is_example: Mask) -> Shape | None:
    """The shape that nine in ten bundles keep to, once there are enough to tell."""
    sizes = np.array([len(rows) for rows in bundles], int)
    if np.count_nonzero(sizes > 1) < _BUNDLES_TO_LEARN_FROM:
        return None
    members = np.array([row for rows in bundles for row in rows])
    examples = np.add.reduceat(is_example[members].astype(int), sizes.cumsum() - sizes)
    examples, sizes = examples[sizes > 1], sizes[sizes > 1]
    is_of_one_kind = (examples == 0) | (examples == sizes)
    return Shape(
        max(1, int(np.quantile(examples, 0.9, method="higher"))),
        max(_USUAL_MEMBERS, int(np.quantile(sizes, 0.9, method="higher"))),
        bool(is_of_one_kind.mean() < _MINORITY),
    )


def shape_of_course(graph: sparse.csr_array, is_example: Mask) -> Shape:
    """The likely shape of a course without bundles.

    Examples come in series if they are often closer to one another than to any challenge.
    """
    share = is_example.mean() if len(is_example) else 0
    if min(share, 1 - share) < _MINORITY:
        return Shape(most_examples=_USUAL_MEMBERS, has_both_kinds=False)
    of_examples = graph[is_example]
    to_examples = best_scores(of_examples[:, is_example])
    to_challenges = best_scores(of_examples[:, ~is_example])
    is_in_a_series = to_examples > np.maximum(to_challenges, natural_cut(graph))
    if is_in_a_series.mean() < _MINORITY:
        return Shape()
    return Shape(_EXAMPLES_IN_A_SERIES, _USUAL_MEMBERS + 1)


class Clustering:
    """Average linkage under constraints. A pair with no edge counts as sharing nothing.

    `curated` bundles may grow but never join one another, and the pairs in `apart` never meet.
    """

    def __init__(
        self,
        graph: sparse.csr_array,
        is_example: Mask,
        cut: float,
        shape: Shape,
        order: Order | None = None,
        curated: Iterable[Rows] = (),
        apart: Iterable[tuple[int, int]] = (),
    ) -> None:
        self._graph = graph
        self._is_example = is_example
        self._cut = cut
        self._shape = shape
        self._order = order or Order(*np.zeros((2, len(is_example)), int))
        self._curated = {row: rows for rows in curated for row in rows}
        self._apart: dict[int, set[int]] = defaultdict(set)
        for one, other in apart:
            self._apart[one].add(other)
            self._apart[other].add(one)
        self._clusters: dict[int, Cluster] = {}
        self._edges: LRUCache[int, dict[int, float]] = LRUCache(_ROWS_OF_EDGES_KEPT)

    def cluster_of(self, row: int) -> Cluster:
        while link := self._best_link(cluster := self._current(row)):
            # Follow the best links uphill, to two clusters that are each other's best.
            while (onward := self._best_link(link.partner)) and onward.partner is not cluster:
                cluster = link.partner
                link = onward
            self._merge(cluster, link)
        return cluster

    def clusters(self, rows: Iterable[int]) -> Iterator[Cluster]:
        """The clusters of these rows that came of a merge, each once."""
        seen = set()
        for cluster in map(self.cluster_of, rows):
            if cluster.parts and cluster not in seen:
                seen.add(cluster)
                yield cluster

    def strays(self, cluster: Cluster) -> set[int]:
        """Members that came in with their own kind, and are close to none of the other."""
        if not self._shape.has_both_kinds or cluster.examples in (0, len(cluster.rows)):
            return set()
        fit = {}
        for row in cluster.rows:
            others = (
                mate for mate in cluster.rows if self._is_example[mate] != self._is_example[row]
            )
            fit[row] = max(self._edges_of(row).get(other, 0) for other in others)
        lowest = min(self._cut, _FIT_OF_A_MEMBER * max(fit.values()))
        return {row for row in fit if fit[row] < lowest}

    def _current(self, row: int) -> Cluster:
        if row not in self._clusters:
            is_curated = row in self._curated
            rows = self._curated.get(row, (row,))
            cluster = Cluster(
                rows,
                examples=sum(bool(self._is_example[each]) for each in rows),
                is_curated=is_curated,
                step=int(min(self._order.steps[each] for each in rows)),
                ready_at=0 if is_curated else int(self._order.ready_at[row]),
            )
            self._clusters.update(dict.fromkeys(rows, cluster))
        return self._clusters[row]

    def _merge(self, one: Cluster, link: _Link) -> None:
        one, other = sorted([one, link.partner], key=lambda cluster: min(cluster.rows))
        merged = Cluster(
            one.rows + other.rows,
            examples=one.examples + other.examples,
            is_curated=one.is_curated or other.is_curated,
            step=min(one.step, other.step),
            ready_at=max(one.ready_at, other.ready_at),
            similarity=link.similarity,
            parts=(one, other),
        )
        self._clusters.update(dict.fromkeys(merged.rows, merged))

    def _best_link(self, cluster: Cluster) -> _Link | None:
        """The most similar cluster that this one may join.

        Only a cluster with an edge at the cut or above can reach the cut on average.
        """
        edges = [self._edges_of(row) for row in cluster.rows]
        close = (row for each in edges for row, score in each.items() if score >= self._cut)
        links = []
        for other in {self._current(row) for row in close} - {cluster}:
            if self._may_join(cluster, other):
                total = sum(each.get(row, 0) for each in edges for row in other.rows)
                links.append(_Link(total / (len(cluster.rows) * len(other.rows)), other))
        best = max(links, key=lambda link: (link.similarity, -min(link.partner.rows)), default=None)
        return best if best and best.similarity >= self._cut else None

    def _edges_of(self, row: int) -> dict[int, float]:
        if row not in self._edges:
            stretch = slice(*self._graph.indptr[row : row + 2])
            others = self._graph.indices[stretch]
            scores = self._graph.data[stretch]
            self._edges[row] = dict(zip(others.tolist(), scores.tolist(), strict=True))
        return self._edges[row]

    def _may_join(self, one: Cluster, other: Cluster) -> bool:
        examples = one.examples + other.examples
        return (
            not (one.is_curated and other.is_curated)
            and len(one.rows) + len(other.rows) <= self._shape.most_members
            and (examples <= self._shape.most_examples or not (one.examples and other.examples))
            and max(one.ready_at, other.ready_at) <= min(one.step, other.step)
            and all(self._apart[row].isdisjoint(other.rows) for row in one.rows)
        )

"""Cosine ranking over a course's vectors, with no N-by-N matrix at any point."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import sparse

from recommender.vectors import Floats, Ids, Indices, Mask, Vector, locate, patterns_of

NEIGHBOURS = 30
# Candidates come from the strongest holders of each dimension: this many, or a tenth of the rows.
_HOLDERS_PER_DIMENSION = 1_000
_BLOCK_ROWS = 200
_BLOCK_PAIRS = 10_000


class Index:
    def __init__(self, vectors: Sequence[Vector]) -> None:
        whole = Vector.joined(vectors)
        self.dimensions, columns = np.unique(patterns_of(whole.ids), return_inverse=True)
        starts = np.cumsum([0, *(len(vector.ids) for vector in vectors)])
        shape = (len(vectors), len(self.dimensions))
        layout = whole.weights, columns.astype(np.int32), starts.astype(np.int32)
        self._columns = sparse.csr_array(layout, shape=shape).tocsc()
        self._columns.sum_duplicates()

    def __len__(self) -> int:
        return int(self._columns.shape[0])

    @cached_property
    def rows(self) -> sparse.csr_array:
        return self._columns.tocsr()

    @property
    def frequencies(self) -> Floats:
        """How many rows have each dimension."""
        counts: Floats = np.diff(self._columns.indptr).astype(float)
        return counts

    def frequencies_at(self, patterns: Ids) -> Indices:
        columns, found = locate(self.dimensions, patterns)
        counts = np.zeros(len(patterns), int)
        counts[found] = self._columns.indptr[columns + 1] - self._columns.indptr[columns]
        return counts

    def vector(self, row: int) -> Vector:
        stretch = slice(*self.rows.indptr[row : row + 2])
        return Vector(self.dimensions[self.rows.indices[stretch]], self.rows.data[stretch])

    def scores(self, query: Vector) -> Floats:
        """The query's score against every row."""
        query = query.by_pattern
        columns, found = locate(self.dimensions, query.ids)
        scores: Floats = self._columns[:, columns] @ query.weights[found].astype(np.float64)
        return scores

    def scores_of(self, row: int) -> Floats:
        return self.scores(self.vector(row))

    def pair_scores(self, left: Indices, right: Indices) -> Floats:
        blocks = (slice(at, at + _BLOCK_PAIRS) for at in range(0, len(left), _BLOCK_PAIRS))
        parts = (self.rows[left[b]].multiply(self.rows[right[b]]).sum(axis=1) for b in blocks)
        return np.concatenate([np.zeros(0), *parts])

    def neighbours(self) -> Indices:
        """Two rows: each row's number, over that of each of its nearest. It is approximate."""
        most = max(_HOLDERS_PER_DIMENSION, len(self) // 10)
        holders = _strongest_per_row(self._columns.T.tocsr(), most)
        found = [np.zeros((2, 0), int)]
        for start in range(0, len(self), _BLOCK_ROWS):
            rough = self.rows[start : start + _BLOCK_ROWS] @ holders
            nearest = _strongest_per_row(rough, NEIGHBOURS + 1).tocoo()
            edges = np.array([nearest.row + start, nearest.col])
            found.append(edges[:, edges[0] != edges[1]])
        return np.hstack(found)

    @cached_property
    def graph(self) -> sparse.csr_array:
        """Each row's nearest rows with their exact scores, made symmetric."""
        left, right = self.neighbours()
        graph = sparse.csr_array((self.pair_scores(left, right), (left, right)), (len(self),) * 2)
        return graph.maximum(graph.T).tocsr()


def first_matches(
    graph: sparse.csr_array, kinds: Mask, count: int
) -> tuple[Indices, Indices, Floats, Indices]:
    """Each row's best neighbours of the other kind, or of its own where it has no other.

    Four parallel arrays: the rows, their neighbours, the scores, and the ranks from 1.
    """
    sizes = np.diff(graph.indptr)
    rows = np.repeat(np.arange(len(sizes)), sizes)
    starts = graph.indptr[:-1][sizes > 0]
    is_other = kinds[rows] != kinds[graph.indices]
    has_other = np.bincount(rows[is_other], minlength=len(sizes)) > 0
    scores = graph.data * (is_other | ~has_other[rows])
    found = []
    for rank in range(1, count + 1):
        highest = np.repeat(np.maximum.reduceat(scores, starts), sizes[sizes > 0])
        tied = np.flatnonzero((scores == highest) & (scores > 0))
        edges = tied[np.unique(rows[tied], return_index=True)[1]]
        scores[edges] = 0
        found.append(np.array([edges, np.full(len(edges), rank)]))
    edges, ranks = np.hstack(found)
    return rows[edges], graph.indices[edges], graph.data[edges], ranks


def _strongest_per_row(matrix: sparse.csr_array, count: int) -> sparse.csr_array:
    matrix = matrix.copy()
    for row in np.flatnonzero(np.diff(matrix.indptr) > count):
        values = matrix.data[matrix.indptr[row] : matrix.indptr[row + 1]]
        values[np.argpartition(values, -count)[:-count]] = 0
    matrix.eliminate_zeros()
    return matrix


def best(scores: Floats | Indices, allowed: Mask, count: int) -> list[int]:
    """The allowed rows that share anything with the query, best first; ties go to earlier rows."""
    rows = np.flatnonzero(allowed & (scores > 0))
    if len(rows) > count:
        rows = rows[scores[rows] >= np.partition(scores[rows], -count)[-count]]
    ranked: list[int] = rows[np.argsort(-scores[rows], kind="stable")][:count].tolist()
    return ranked

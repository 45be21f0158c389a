"""Proposed bundles: average-linkage clustering on the sparse neighbour graph."""

import heapq
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

MAX_MEMBERS = 6
_LOWEST_CUT = 0.35


class Merge(NamedTuple):
    left: tuple[int, ...]
    right: tuple[int, ...]
    similarity: float


def agglomerate(graph: sparse.csr_array, is_example: Sequence[bool]) -> list[Merge]:
    """Every merge, most similar first. A pair with no edge counts as sharing nothing.

    A bundle is small, and has one example unless the course has nothing else.
    """
    one_kind = len(set(is_example)) < 2
    members: dict[int, tuple[int, ...]] = {row: (row,) for row in range(len(is_example))}
    examples = {row: is_example[row] and not one_kind for row in members}
    links: dict[int, dict[int, float]] = {row: {} for row in members}
    edges = graph.tocoo()
    for a, b, score in zip(
        edges.row.tolist(), edges.col.tolist(), edges.data.tolist(), strict=True
    ):
        links[a][b] = score
    queue = [(-score, a, b) for a in links for b, score in links[a].items() if a < b]
    heapq.heapify(queue)

    merges: list[Merge] = []
    while queue:
        distance, a, b = heapq.heappop(queue)
        if a not in members or b not in members or (examples[a] and examples[b]):
            continue
        if len(members[a]) + len(members[b]) > MAX_MEMBERS:
            continue
        merges.append(Merge(members.pop(a), members.pop(b), -distance))
        new = len(is_example) + len(merges)
        members[new], examples[new] = merges[-1].left + merges[-1].right, examples[a] or examples[b]
        links[new] = {}
        for other in sorted((links[a].keys() | links[b].keys()) & members.keys()):
            total = links[a].get(other, 0) + links[b].get(other, 0)
            links[new][other] = links[other][new] = total
            heapq.heappush(queue, (-total / len(members[new]) / len(members[other]), other, new))
    return merges


def natural_cut(graph: sparse.csr_array) -> float:
    """Two thirds of a typical best match, since how close bundle-mates are varies by course."""
    best = graph.max(axis=1).toarray() if graph.nnz else 0
    return max(_LOWEST_CUT, 2 / 3 * float(np.median(best)))


def cut(merges: Sequence[Merge], similarity: float) -> list[Merge]:
    """The last merge of each cluster that forms at `similarity` or above."""
    standing: dict[tuple[int, ...], Merge] = {}
    for merge in merges:
        if merge.similarity < similarity:
            break
        standing.pop(merge.left, None)
        standing.pop(merge.right, None)
        standing[merge.left + merge.right] = merge
    return list(standing.values())

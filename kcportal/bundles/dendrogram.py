"""The order in which activities would join, laid out for drawing."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from kcportal.bundles.proposals import Proposer
from recommender.bundling import Merge, Rows, cut

_LEAF_X, _WIDTH, _ROW_HEIGHT = 430, 440, 20
_MAX_LEAVES = 150


class Leaf(NamedTuple):
    label: str
    y: int


class Joint(NamedTuple):
    path: str
    similarity: float
    holds: bool
    labels: list[str]


@dataclass
class Dendrogram:
    similarity: float
    leaves: list[Leaf] = field(default_factory=list)
    joints: list[Joint] = field(default_factory=list)
    height: int = 30

    @property
    def cut_x(self) -> int:
        return x_of(self.similarity)

    @property
    def ticks(self) -> list[tuple[float, int]]:
        return [(step / 4, x_of(step / 4)) for step in range(5)]


def x_of(similarity: float) -> int:
    return round(_LEAF_X + (1 - min(similarity, 1)) * _WIDTH)


def dendrogram(proposer: Proposer, similarity: float, shown: Collection[int]) -> Dendrogram:
    """The trees that hold one of the `shown` activities. An existing bundle is a single leaf."""
    drawing, entries = Dendrogram(similarity), proposer.catalogue.entries
    merge_of: dict[Rows, Merge] = {merge.left + merge.right: merge for merge in proposer.merges}

    def draw(rows: Rows) -> tuple[int, int]:
        if not (merge := merge_of.get(rows)):
            bundle = proposer.bundle_of.get(rows[0])
            drawing.height += _ROW_HEIGHT
            label = f"Bundle: {bundle}" if bundle else entries[rows[0]].title
            drawing.leaves.append(Leaf(label, drawing.height))
            return _LEAF_X, drawing.height
        first = len(drawing.leaves)
        (x1, y1), (x2, y2), x = draw(merge.left), draw(merge.right), x_of(merge.similarity)
        labels = [leaf.label for leaf in drawing.leaves[first:]]
        path = f"M{x1} {y1}H{x}V{y2}H{x2}"
        drawing.joints.append(Joint(path, merge.similarity, merge.similarity >= similarity, labels))
        return x, (y1 + y2) // 2

    for root in cut(proposer.merges, 0):
        rows = root.left + root.right
        if len(drawing.leaves) < _MAX_LEAVES and any(entries[row].pk in shown for row in rows):
            draw(rows)
            drawing.height += _ROW_HEIGHT // 2
    drawing.height += _ROW_HEIGHT // 2
    return drawing

"""The order in which activities would join, laid out for drawing."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from kcportal.bundles.proposals import Proposer
from recommender.bundling import Cluster

_LEAF_X, _WIDTH, _ROW_HEIGHT = 430, 440, 20
_MAX_LEAVES = 150
_LOWEST_JOIN = 0.2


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


def dendrogram(proposer: Proposer, shown: Iterable[int]) -> Dendrogram:
    """The trees that hold one of the `shown` activities. An existing bundle is a single leaf."""
    drawing = Dendrogram(proposer.cut)
    catalogue = proposer.catalogue

    def label_of(row: int) -> str:
        if row not in proposer.bundle_of:
            return catalogue.entries[row].title
        return f"Bundle: {catalogue.course.bundles.filter(pk=proposer.bundle_of[row]).first()}"

    def draw(cluster: Cluster) -> tuple[int, int]:
        if not cluster.parts:
            drawing.height += _ROW_HEIGHT
            drawing.leaves.append(Leaf(label_of(cluster.rows[0]), drawing.height))
            return _LEAF_X, drawing.height
        first = len(drawing.leaves)
        (x1, y1), (x2, y2) = map(draw, cluster.parts)
        x = x_of(cluster.similarity)
        holds = cluster.similarity >= proposer.cut
        labels = [leaf.label for leaf in drawing.leaves[first:]]
        drawing.joints.append(Joint(f"M{x1} {y1}H{x}V{y2}H{x2}", cluster.similarity, holds, labels))
        return x, (y1 + y2) // 2

    rows = (catalogue.row_of[pk] for pk in shown if pk in catalogue.row_of)
    for root in proposer.clustering(min(_LOWEST_JOIN, proposer.cut)).clusters(rows):
        if len(drawing.leaves) >= _MAX_LEAVES:
            break
        draw(root)
        drawing.height += _ROW_HEIGHT // 2
    drawing.height += _ROW_HEIGHT // 2
    return drawing

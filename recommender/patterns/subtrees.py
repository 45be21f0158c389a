"""The paper's candidate patterns: normalised subtrees at several granularities."""

from dataclasses import dataclass

from recommender.patterns.places import places
from recommender.patterns.shapes import Shapes
from recommender.syntax import Node, Program

DEPTHS = (1, 2, 3)


@dataclass(frozen=True, slots=True)
class Pattern:
    """One occurrence of a pattern in a program."""

    shape: str
    node: Node

    @property
    def tokens(self) -> list[str]:
        return [token.removesuffix("[") for token in self.shape.split() if token != "]"]


def subtrees(program: Program) -> list[Pattern]:
    """Each inner node cut off at each depth that makes a difference, in source order."""
    everywhere = places(program)
    shapes = Shapes()
    return [
        Pattern(shape, place.node)
        for place in everywhere
        if place.children
        for shape in dict.fromkeys(shapes.of(place, depth) for depth in DEPTHS)
    ]

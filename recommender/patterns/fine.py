"""Patterns: each node of a program seen in several small ways, without its names or wording."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from recommender.patterns.context import contexts_of
from recommender.patterns.flow import Flow
from recommender.patterns.places import Place, places
from recommender.patterns.roles import Roles
from recommender.patterns.shapes import ONLY_ZERO, Shapes, token
from recommender.syntax.tree import Name, Program

_CONTROL = frozenset({"for", "while", "if", "elif", "else", "try", "catch", "class"})


class Family(StrEnum):
    NODE = "node"  # `%`
    SUBTREE = "subtree"  # `==[ % 0 ]`, one or two levels deep
    CONTROL = "control"  # an assignment inside an `if` inside a `for`
    ROLE = "role"  # a running total as an operand of `/`
    IDIOM = "idiom"  # a KC as a whole
    FLOW = "flow"  # two ways in which one variable is used


class Occurrence(NamedTuple):
    family: Family
    pattern: str
    line: int
    context: int


def fine_patterns(program: Program) -> Iterator[Occurrence]:
    everywhere = places(program)
    contexts = contexts_of(everywhere)
    views = _Views(Roles(everywhere))
    for place in everywhere:
        line = place.node.span.first_line
        context = contexts[place]
        for family, pattern in views.of(place):
            yield Occurrence(family, pattern, line, context)


class _Views:
    """The patterns of each place.

    Some keep small integers and some blur them, so that near misses count in part.
    """

    def __init__(self, roles: Roles) -> None:
        self._roles = roles
        self._exact = Shapes()
        self._blurred = Shapes(ONLY_ZERO)
        self._flow = Flow()
        self._controls: dict[Place | None, tuple[str, ...]] = {}

    def of(self, place: Place) -> Iterator[tuple[Family, str]]:
        """The patterns of one place. Call it on parents first."""
        node = place.node
        name = token(place)
        around = self._controls.get(place.parent, ())
        self._controls[place] = (place.label, *around)[:3] if place.label in _CONTROL else around

        yield Family.NODE, name
        if place.children:
            yield Family.SUBTREE, f"1 {self._blurred.of(place, 1)}"
            yield Family.SUBTREE, f"2 {self._exact.of(place, 2)}"
            yield Family.CONTROL, " in ".join((name, *around))
        if type(node) is Name:
            yield Family.ROLE, f"{self._roles.of(node)} in {place.parent_label}"
            for pair in self._flow.pairs(place, node.symbol):
                yield Family.FLOW, pair

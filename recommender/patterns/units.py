"""A program's functions, each with its nodes by label, for rules that look at a whole function."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from recommender.patterns.places import Place
from recommender.syntax.tree import Assign, Function, Node


@dataclass
class Unit:
    """A function without those inside it, or the statements outside all functions."""

    function: Place | None
    _by_label: dict[str, list[Place]] = field(default_factory=lambda: defaultdict(list))

    def having(self, *labels: str) -> list[Place]:
        return [place for label in labels for place in self._by_label.get(label, ())]

    def assignments(self) -> Iterator[tuple[Place, Node, Node]]:
        """Its assignments, with the target and the value of each."""
        for place in self._by_label.get("assign", ()):
            assert isinstance(place.node, Assign)
            yield place, place.node.target, place.node.value


def units_of(places: list[Place]) -> list[Unit]:
    units: dict[Place | None, Unit] = {None: Unit(None)}
    for place in places:
        units[place.function]._by_label[place.label].append(place)
        if type(place.node) is Function:
            units[place] = Unit(place)
    return list(units.values())


def labels_in(node: Node) -> set[str]:
    return {part.label for part in node.glance()}


def names_in(node: Node) -> set[str]:
    return {part.word for part in node.glance() if part.label in ("var", "field")}

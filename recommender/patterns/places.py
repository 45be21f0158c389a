"""A node together with what surrounds it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from recommender.syntax.tree import BRANCHES, LOOPS, SCOPES, Node


@dataclass(slots=True, eq=False)
class Place:
    node: Node
    parent: Place | None = None  # blocks are passed over
    is_statement: bool = False
    siblings: tuple[Node, ...] = ()  # the statement and up to two on either side of it
    scope: Node | None = None
    loop: Place | None = None  # the innermost one whose body holds this node
    branch: Place | None = None  # likewise, within that loop

    def ancestors(self) -> Iterator[Place]:
        place = self.parent
        while place:
            yield place
            place = place.parent

    @property
    def parent_label(self) -> str:
        return self.parent.node.label if self.parent else ""


def places(program: Node) -> list[Place]:
    """Every node but the program and its blocks, parents first and in source order."""
    found = []
    pending = [Place(program)]
    while pending:
        place = pending.pop()
        found.append(place)
        pending.extend(reversed(list(_inside(place))))
    return found[1:]


def _inside(place: Place) -> Iterator[Place]:
    node = place.node
    scope = node if node.label in SCOPES else place.scope
    for child in node.children:
        if child.label != "block":
            yield Place(child, place, False, (), scope, place.loop, place.branch)
            continue
        loop, branch = place.loop, place.branch
        if node.label in SCOPES:
            loop = branch = None
        elif node.label in LOOPS:
            loop, branch = place, None
        elif node.label in BRANCHES:
            branch = place
        for at, statement in enumerate(child.children):
            around = tuple(child.children[max(at - 2, 0) : at + 3])
            yield Place(statement, place, True, around, scope, loop, branch)

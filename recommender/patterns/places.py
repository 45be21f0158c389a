"""The nodes of a program's normal form, each together with what surrounds it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from recommender.patterns.normal_form import normal_form
from recommender.syntax.tree import (
    Block,
    Class,
    Else,
    ElseIf,
    ForEach,
    Function,
    If,
    Inert,
    Lambda,
    Node,
    Program,
    While,
)

Loop = ForEach | While
Branch = If | ElseIf | Else


@dataclass(slots=True, eq=False)
class Place:
    node: Node
    label: str
    parent: Place | None = None  # blocks are passed over
    is_statement: bool = False
    siblings: tuple[Node, ...] = ()  # the statement and up to two on either side of it
    loop: Loop | None = None  # the innermost one whose body holds this node
    branch: Branch | None = None  # likewise, within that loop
    function: Place | None = None  # the innermost one that holds it
    children: list[Place] = field(default_factory=list)  # with blocks

    def ancestors(self) -> Iterator[Place]:
        place = self.parent
        while place:
            yield place
            place = place.parent

    @property
    def parent_label(self) -> str:
        return self.parent.label if self.parent else ""


def places(program: Program) -> list[Place]:
    """Every node but the program and its blocks, parents first."""
    found: list[Place] = []
    _visit(Place(normal_form(program), "program"), found)
    return found


def _visit(place: Place, found: list[Place]) -> None:
    if place.label == "input()":  # its prompt is only wording
        return
    function = place if type(place.node) is Function else place.function
    for child in place.node.children:
        if type(child) is Block:
            place.children.append(_block(child, place, function, found))
            continue
        inner = Place(child, child.label, place, False, (), place.loop, place.branch, function)
        place.children.append(inner)
        found.append(inner)
        if child.parts:
            _visit(inner, found)


def _block(block: Block, owner: Place, function: Place | None, found: list[Place]) -> Place:
    loop = owner.loop
    branch = owner.branch
    if isinstance(owner.node, Function | Class | Lambda):
        loop = branch = None
    elif isinstance(owner.node, Loop):
        loop = owner.node
        branch = None
    elif isinstance(owner.node, Branch):
        branch = owner.node
    whole = Place(block, "block", owner)
    for at, statement in enumerate(block.statements):
        if not isinstance(statement, Inert):
            around = tuple(block.statements[max(at - 2, 0) : at + 3])
            inner = Place(statement, statement.label, owner, True, around, loop, branch, function)
            whole.children.append(inner)
            found.append(inner)
            _visit(inner, found)
    return whole

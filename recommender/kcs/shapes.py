"""The parts of a compiled rule. Each yields every way in which a node can fill it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, permutations
from typing import NamedTuple

from recommender.kcs.conditions import Condition
from recommender.kcs.outline import Outline, name_of, signature_of
from recommender.syntax.symbols import Callee
from recommender.syntax.tree import Attribute, Call, Keyword, Name, Node

Keys = frozenset[str]
_MOST_ITEMS = 8  # of a long list of arguments or conditions, that are tried


class Fill(NamedTuple):
    """A match so far."""

    holes: dict[str, Node | str]  # code, or a name
    steps: tuple[Node, ...]  # the nodes whose lines show it


class GaveUp(Exception):
    """A rule has tried more nodes than a program of this size is worth."""


@dataclass
class Search:
    outline: Outline
    tries_left: int = 0

    def spend(self, tries: int) -> None:
        self.tries_left -= tries
        if self.tries_left < 0:
            raise GaveUp


@dataclass(kw_only=True, slots=True)
class Shape:
    """A part of a rule. This base class matches any code at all."""

    keys: Keys | None = None  # a node that fits has one of them in the outline
    needs: list[Keys] = field(default_factory=list)  # its subtree has one of each
    signatures: list[int] = field(init=False)  # of those

    def __post_init__(self) -> None:
        self.signatures = [signature_of(keys) for keys in sorted(set(self.needs), key=len)]

    def fills(self, node: Node, fill: Fill, search: Search) -> Iterator[Fill]:
        yield fill


@dataclass(slots=True)
class Hole(Shape):
    """The same code wherever the rule has it. Two holes never stand for one variable or name."""

    name: str
    condition: Condition | None = None
    is_a_name: bool = False  # of a function or an attribute

    def fills(self, node: Node, fill: Fill, search: Search) -> Iterator[Fill]:
        if filled := self.filled(node, fill, search):
            yield filled

    def filled(self, node: Node, fill: Fill, search: Search) -> Fill | None:
        if self.condition and not self.condition.holds(node, search.outline):
            return None
        if self.name.startswith("_"):
            return fill
        content = _content(node, self.is_a_name)
        known = fill.holes.get(self.name)
        if known is None:
            is_taken = type(content) is str and content in fill.holes.values()
            return None if is_taken else Fill({**fill.holes, self.name: content}, fill.steps)
        if isinstance(known, str) or isinstance(content, str):
            return fill if known == content else None
        return fill if known.same_as(content) else None


def _content(node: Node, is_a_name: bool) -> Node | str:
    if is_a_name:  # a getter stands for its attribute
        return "." + name_of(node).lower().removeprefix("get").lstrip("_")
    return node.label + node.name if type(node) is Name else node


def in_turn(
    shapes: Sequence[Shape], nodes: Sequence[Node], fill: Fill, search: Search
) -> Iterator[Fill]:
    """Fill each shape with the node in its place."""
    if not shapes:
        yield fill
    elif len(shapes) == 1:
        yield from shapes[0].fills(nodes[0], fill, search)
    else:
        for filled in shapes[0].fills(nodes[0], fill, search):
            yield from in_turn(shapes[1:], nodes[1:], filled, search)


@dataclass(slots=True)
class Items:
    """Arguments, operands or elements. With `...` among them, others may stand anywhere between."""

    shapes: list[Shape]
    allows_more: bool = False
    is_ordered: bool = True

    def fills(self, nodes: Sequence[Node], fill: Fill, search: Search) -> Iterator[Fill]:
        size = len(self.shapes)
        if len(nodes) < size or (len(nodes) > size and not self.allows_more):
            return
        if self.is_ordered and (len(nodes) == size or not size):
            yield from in_turn(self.shapes, nodes, fill, search)
            return
        choose = combinations if self.is_ordered else permutations
        for chosen in choose(nodes[:_MOST_ITEMS], size):
            yield from in_turn(self.shapes, chosen, fill, search)


@dataclass(slots=True)
class Construct(Shape):
    """A node of some kind, with its parts."""

    labels: Keys
    parts: Items
    word: str | None = None

    def fills(self, node: Node, fill: Fill, search: Search) -> Iterator[Fill]:
        if node.label in self.labels and self.word in (None, node.word):
            yield from self.parts.fills(node.children, fill, search)


@dataclass(slots=True)
class Starting(Shape):
    """A node whose first parts are these, as a loop's are its header."""

    parts: list[Shape]

    def fills(self, node: Node, fill: Fill, search: Search) -> Iterator[Fill]:
        return in_turn(self.parts, node.children, fill, search)


@dataclass(slots=True)
class Member(Shape):
    """An attribute of an object, or the getter that stands for it."""

    owner: Shape
    name: Hole

    def fills(self, node: Node, fill: Fill, search: Search) -> Iterator[Fill]:
        if type(node) is Attribute:
            owner = node.owner
        elif type(node) is Call and node.receiver and not node.arguments and _may_get(node):
            owner = node.receiver
        else:
            return
        if filled := self.name.filled(node, fill, search):
            yield from self.owner.fills(owner, filled, search)


def _may_get(call: Call) -> bool:
    return call.callee is Callee.METHOD or call.name.startswith("get")


@dataclass(slots=True)
class Calling(Shape):
    name: Hole
    receiver: Shape | None  # without one, a call on any object or on none
    arguments: Items

    def fills(self, node: Node, fill: Fill, search: Search) -> Iterator[Fill]:
        if type(node) is not Call or not (named := self.name.filled(node, fill, search)):
            return
        arguments = node.arguments
        if not self.arguments.allows_more:
            arguments = [each for each in arguments if type(each) is not Keyword]
        if not self.receiver:
            yield from self.arguments.fills(arguments, named, search)
        elif node.receiver:
            for filled in self.receiver.fills(node.receiver, named, search):
                yield from self.arguments.fills(arguments, filled, search)


@dataclass(slots=True)
class Either(Shape):
    options: list[Shape]

    def fills(self, node: Node, fill: Fill, search: Search) -> Iterator[Fill]:
        for option in self.options:
            yield from option.fills(node, fill, search)


@dataclass(slots=True)
class Both(Shape):
    shapes: list[Shape]

    def fills(self, node: Node, fill: Fill, search: Search) -> Iterator[Fill]:
        return in_turn(self.shapes, [node] * len(self.shapes), fill, search)


@dataclass(slots=True)
class Has(Shape):
    """Code that is, or holds, something."""

    part: Shape

    def fills(self, node: Node, fill: Fill, search: Search) -> Iterator[Fill]:
        outline = search.outline
        at = outline.position[node]
        candidates = outline.among(self.part.keys, range(at, outline.ends[at]))
        search.spend(len(candidates))
        for each in candidates:
            if outline.may_hold(each, self.part.signatures):
                yield from self.part.fills(outline.nodes[each], fill, search)


@dataclass(slots=True)
class Other(Shape):
    """Any code but this."""

    excluded: Shape

    def fills(self, node: Node, fill: Fill, search: Search) -> Iterator[Fill]:
        if not next(self.excluded.fills(node, fill, search), None):
            yield fill

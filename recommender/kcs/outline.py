"""A program's nodes in reading order, indexed so that a rule looks only at those that may fit."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection
from itertools import chain

from recommender.syntax.symbols import Callee
from recommender.syntax.tree import Block, Call, Class, Function, Node, Program

_KINDS_OF_CALLS: dict[Callee | None, str] = {
    Callee.LIBRARY: "library",
    Callee.METHOD: "method",
    Callee.RECURSIVE: "recurse",
    Callee.CONSTRUCTOR: "new",
}


def kind_of(node: Node) -> str:
    """What a rule calls a node. What only the language asks for is no class or function."""
    if type(node) is Call:
        return _KINDS_OF_CALLS.get(node.callee, "call")
    if type(node) is Class and node.is_namespace:
        return "namespace"
    if type(node) is Function and node.name == "main":
        return "main"
    return node.label


def key_of_calls(name: str) -> str:
    return f"{name}()"


class Outline:
    """A node's position is its number in reading order, so its subtree is a range of positions."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.nodes: list[Node] = []
        self.kinds: list[str] = []
        self.ends: list[int] = []  # the position after each node's subtree
        self.parents: list[int] = []  # blocks are passed over
        self.functions: list[int] = []  # the innermost around each node, or else 0 for the program
        self.position: dict[Node, int] = {}
        self.by_key: dict[str, list[int]] = defaultdict(list)  # by kind, and calls also by name
        self._add(program, 0, 0)

    def _add(self, node: Node, parent: int, function: int) -> None:
        at = self.position[node] = len(self.nodes)
        kind = kind_of(node)
        self.nodes.append(node)
        self.kinds.append(kind)
        self.ends.append(at + 1)
        self.parents.append(parent)
        self.functions.append(function)
        self.by_key[kind].append(at)
        if not node.parts:
            return
        if type(node) is Call:
            self.by_key[key_of_calls(node.name)].append(at)
        parent = parent if type(node) is Block else at
        function = at if type(node) is Function else function
        for child in node.children:
            self._add(child, parent, function)
        self.ends[at] = len(self.nodes)

    def below(self, node: Node) -> range:
        at = self.position[node]
        return range(at + 1, self.ends[at])

    def among(self, keys: Collection[str] | None, stretch: range) -> Collection[int]:
        """The positions in a stretch that have one of the keys. Without keys, all of them."""
        if keys is None:
            return stretch
        lists = [self.by_key[key] for key in keys if key in self.by_key]
        found = [
            own[bisect_left(own, stretch.start) : bisect_left(own, stretch.stop)] for own in lists
        ]
        return found[0] if len(found) == 1 else sorted(set(chain.from_iterable(found)))

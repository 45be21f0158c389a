"""A program's nodes in reading order, indexed so that a rule looks only at those that may fit."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import chain
from zlib import crc32

from recommender.syntax.symbols import Callee
from recommender.syntax.tree import Block, Call, Class, Function, Node, Program

_KINDS_OF_CALLS: dict[Callee | None, str] = {
    Callee.LIBRARY: "library",
    Callee.METHOD: "method",
    Callee.RECURSIVE: "recurse",
    Callee.CONSTRUCTOR: "new",
}
_SIGNATURE_BITS = 1_021


def kind_of(node: Node) -> str:
    """What a rule calls a node. What only the language asks for is no class or function."""
    if type(node) is Call:
        return _KINDS_OF_CALLS.get(node.callee, "call")
    if type(node) is Class and node.is_namespace:
        return "namespace"
    if type(node) is Function and node.name == "main":
        return "main"
    return node.label


def name_of(node: Node) -> str:
    return node.name if type(node) is Call else node.word


def key_of_name(name: str) -> str:
    return f"={name}"


@lru_cache(maxsize=10_000)
def _bit_of(key: str) -> int:
    return 1 << crc32(key.encode(errors="replace")) % _SIGNATURE_BITS


def signature_of(keys: Collection[str]) -> int:
    """A Bloom filter. Sets of keys whose signatures share no bit share no key."""
    return sum(set(map(_bit_of, keys)))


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
        self.by_key: dict[str, list[int]] = defaultdict(list)  # by kind, and by name
        self.signatures: list[int] = []  # of the keys in each node's subtree
        self._add(program, 0, 0)

    def _add(self, node: Node, parent: int, function: int) -> int:
        """Index a subtree, and return its signature."""
        at = self.position[node] = len(self.nodes)
        kind = kind_of(node)
        signature = _bit_of(kind)
        self.by_key[kind].append(at)
        if name := name_of(node):
            key = key_of_name(name)
            signature |= _bit_of(key)
            self.by_key[key].append(at)
        self.nodes.append(node)
        self.kinds.append(kind)
        self.ends.append(at + 1)
        self.parents.append(parent)
        self.functions.append(function)
        self.signatures.append(signature)
        if node.parts:
            parent = parent if type(node) is Block else at
            function = at if type(node) is Function else function
            for child in node.children:
                signature |= self._add(child, parent, function)
            self.ends[at] = len(self.nodes)
            self.signatures[at] = signature
        return signature

    def may_hold(self, at: int, needs: Iterable[int]) -> bool:
        """Whether a subtree may have a key from each of the sets with these signatures."""
        return all(map(self.signatures[at].__and__, needs))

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

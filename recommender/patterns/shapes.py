"""Normalisation: a subtree as text, without names, incidental values or commutative order."""

from recommender.syntax.tree import COLLECTIONS, COMMUTATIVE, Node

# These take part in idioms (start at 0, step by 1, halve), so they are more than story.
_TELLING_INTEGERS = frozenset({"-1", "0", "1", "2"})
ONLY_ZERO = frozenset({"0"})
_MAX_CHILDREN = 8


def token(node: Node, telling: frozenset[str] = _TELLING_INTEGERS) -> str:
    return node.text if node.label == "int" and node.text in telling else node.label


class Shapes:
    """Remembers each shape, so that a whole program takes time in proportion to its size."""

    def __init__(self, telling: frozenset[str] = _TELLING_INTEGERS) -> None:
        self._telling = telling
        self._known: dict[tuple[Node, int], str] = {}

    def of(self, node: Node, depth: int) -> str:
        """The subtree at `node`, down to `depth` levels below it. A block is not a level."""
        if not node.children or (depth == 0 and node.label != "block"):
            return token(node, self._telling)
        if (node, depth) not in self._known:
            below = depth if node.label == "block" else depth - 1
            parts = [self.of(child, below) for child in node.children[:_MAX_CHILDREN]]
            if node.label in COLLECTIONS:
                parts = sorted({"int" if part in _TELLING_INTEGERS else part for part in parts})
            elif node.label in COMMUTATIVE:
                parts.sort()
            self._known[node, depth] = f"{node.label}[ {' '.join(parts)} ]"
        return self._known[node, depth]

"""Normalisation: a subtree as text, without names, incidental values or commutative order."""

from recommender.patterns.places import Place

# These take part in idioms (start at 0, step by 1, halve), so they are not incidental.
_TELLING_INTEGERS = frozenset({"-1", "0", "1", "2"})
ONLY_ZERO = frozenset({"0"})
_MAX_CHILDREN = 8
_COLLECTIONS = frozenset({"list", "tuple", "set", "dict"})
_COMMUTATIVE = frozenset({"+", "*", "==", "!=", "and", "or", "^", "&", "|"})


def token(place: Place, telling: frozenset[str] = _TELLING_INTEGERS) -> str:
    return place.node.word if place.label == "int" and place.node.word in telling else place.label


class Shapes:
    """Remembers each shape, so that a whole program takes time in proportion to its size."""

    def __init__(self, telling: frozenset[str] = _TELLING_INTEGERS) -> None:
        self._telling = telling
        self._known: dict[tuple[Place, int], str] = {}

    def of(self, place: Place, depth: int) -> str:
        """The subtree at `place`, down to `depth` levels below it. A block is not a level."""
        if not place.children or (depth == 0 and place.label != "block"):
            return token(place, self._telling)
        if (place, depth) not in self._known:
            below = depth if place.label == "block" else depth - 1
            parts = [self.of(child, below) for child in place.children[:_MAX_CHILDREN]]
            if place.label in _COLLECTIONS:
                parts = sorted({"int" if part in _TELLING_INTEGERS else part for part in parts})
            elif place.label in _COMMUTATIVE:
                parts.sort()
            self._known[place, depth] = f"{place.label}[ {' '.join(parts)} ]"
        return self._known[place, depth]

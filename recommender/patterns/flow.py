"""Patterns of data flow: what ties two places of a program together."""

from collections import defaultdict
from collections.abc import Iterator

from recommender.patterns.places import Place
from recommender.patterns.shapes import Shapes
from recommender.syntax.symbols import Symbol

_USES_PAIRED = 4  # each new use of a variable is paired with so many before it
_ORDERED = frozenset({"index", "slice", "in", "for", "generator", "-", "/", "//", "%"})


class Flow:
    """Follows a program's variables. Give it each use of one, in order."""

    def __init__(self, shapes: Shapes) -> None:
        self._shapes = shapes
        self._uses: dict[Symbol | None, list[str]] = defaultdict(list)
        self._setters: dict[Symbol | None, Place] = {}
        self._linked: set[tuple[Place, Place]] = set()

    def pairs(self, variable: Place, symbol: Symbol | None) -> Iterator[str]:
        """Two ways in which one variable is used, such as an index and a remainder."""
        use = _use(variable)
        earlier = self._uses[symbol]
        if use and use not in earlier:
            yield from (" & ".join(sorted((use, other))) for other in earlier)
            earlier[:] = [*earlier[1 - _USES_PAIRED :], use]

    def link(self, variable: Place, symbol: Symbol | None, statement: Place) -> str | None:
        """The statement that last set the variable, and this one, which uses it."""
        setter = self._setters.get(symbol)
        sets = statement.label in ("assign", "for") and statement.children[0] is variable
        if sets:
            self._setters[symbol] = statement
        if not setter or setter is statement or (setter, statement) in self._linked:
            return None
        self._linked.add((setter, statement))
        return f"{self._header(setter)} > {self._header(statement)}"

    def _header(self, statement: Place) -> str:
        parts = (
            part for part in statement.children[:3] if part.label not in ("block", "elif", "else")
        )
        return f"{statement.label} {' '.join(self._shapes.of(part, 1) for part in parts)}"


def _use(variable: Place) -> str:
    """What is done with it here, such as `index:1`, or `=+` for being set to a sum."""
    parent = variable.parent
    if not parent or parent.label in ("params", "program"):
        return ""
    is_first = parent.children[0] is variable
    if parent.label == "assign":
        return f"={parent.children[-1].label}" if is_first else "copied"
    if parent.label in _ORDERED or parent.label.startswith("."):
        return f"{parent.label}:{int(not is_first)}"
    return parent.label

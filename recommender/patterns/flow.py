"""Patterns of data flow: what ties two places of a program together."""

from collections import defaultdict
from collections.abc import Iterator

from recommender.patterns.places import Place
from recommender.syntax.symbols import Symbol

_USES_PAIRED = 4  # each new use of a variable is paired with so many before it
_ORDERED = frozenset({"index", "slice", "in", "for", "generator", "-", "/", "//", "%"})


class Flow:
    """Follows a program's variables. Give it each use of one, in order."""

    def __init__(self) -> None:
        self._uses: dict[Symbol | None, list[str]] = defaultdict(list)

    def pairs(self, variable: Place, symbol: Symbol | None) -> Iterator[str]:
        """Two ways in which one variable is used, such as an index and a remainder."""
        use = _use(variable)
        earlier = self._uses[symbol]
        if use and use not in earlier:
            yield from (" & ".join(sorted((use, other))) for other in earlier)
            earlier[:] = [*earlier[1 - _USES_PAIRED :], use]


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

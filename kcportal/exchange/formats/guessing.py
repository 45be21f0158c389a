"""Which column holds what, by its cells, for a table whose header says nothing."""

import re
from collections.abc import Callable, Mapping, Sequence
from statistics import mean
from unicodedata import normalize

from kcportal.common.errors import Refused
from kcportal.exchange.formats.wording import kind_named

LOOKS_LIKE_CODE = re.compile(r"[=;{]|\w\(|^print |:\n +\w")
_A_SENTENCE = re.compile(r"^(?:[^\W\d_]+,? ){4}")
_MOST = 0.7

Cells = Sequence[str]


def guessed(cells: Mapping[str, Cells], known: Mapping[str, str]) -> dict[str, str]:
    """Columns for the fields that `known` lacks. Without one for the code, there are none."""
    free = {name: _filled(column) for name, column in cells.items()}
    free = {name: column for name, column in free.items() if column and name not in known.values()}
    programs = [name for name, column in free.items() if _mostly(_is_code, column)]
    if len(programs) > 1:
        raise Refused(f"Its code could be in either column, {' or '.join(programs[:2])}.")
    if not programs:
        return {}
    found = {"code": programs[0]}
    for field, fits in _SIGNS.items():
        left = [name for name in free if name not in found.values() and fits(free[name])]
        if left and field not in known:
            left.sort(key=lambda name: _length(free[name]))
            found[field] = left[-1 if field == "statement" else 0]
    return found


def _filled(column: Cells) -> list[str]:
    return [normalize("NFC", cell.strip()) for cell in column if cell.strip()]


def _is_code(cell: str) -> bool:
    return bool(LOOKS_LIKE_CODE.search(cell)) and not (_A_SENTENCE.match(cell) or _is_link(cell))


def _is_link(cell: str) -> bool:
    return cell.startswith(("http://", "https://"))


def _is_kind(cell: str) -> bool:
    return len(cell.split()) <= 2 and cell[-1].isalpha() and bool(kind_named(cell))


def _mostly(test: Callable[[str], object], column: Cells) -> bool:
    return mean(bool(test(cell)) for cell in column) >= _MOST


def _length(column: Cells) -> float:
    return mean(map(len, column))


def _is_distinct(column: Cells) -> bool:
    return len(set(column)) >= _MOST * len(column)


def _holds_ids(column: Cells) -> bool:
    are_codes = all(re.fullmatch(r"(?=.*[\d_])[\w.-]+", cell) for cell in column)
    return are_codes and len(set(column)) == len(column)


def _holds_names(column: Cells) -> bool:
    return _length(column) < 50 and _mostly(lambda cell: re.search(r"[^\W\d_]{2}", cell), column)


# In this order, each field takes a free column that shows its sign: the one with the shortest
# cells, or the longest for the statement.
_SIGNS: dict[str, Callable[[Cells], bool]] = {
    "url": lambda column: _mostly(_is_link, column),
    "kind": lambda column: _mostly(_is_kind, column),
    "id": _holds_ids,
    "title": lambda column: _holds_names(column) and _is_distinct(column),
    "topic": lambda column: _holds_names(column) and 1 < len(set(column)) < _MOST * len(column),
    "statement": lambda column: _mostly(lambda cell: " " in cell, column) and _is_distinct(column),
}

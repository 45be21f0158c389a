"""Rows as CSV that is safe to open in a spreadsheet."""

import csv
import re
from collections.abc import Iterable, Sequence
from typing import Any

# Apostrophes already there get one more, so that reading can always take exactly one off.
_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")


def as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def as_written(cell: str) -> str:
    """The inverse of `as_text`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def write_csv(out: Any, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(map(as_text, columns))
    writer.writerows(map(as_text, row) for row in rows)

"""Ids, scores and times, as logs spell them."""

import math
import re
import warnings
from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, datetime
from unicodedata import normalize

from dateutil import parser

from kcportal.common.errors import Refused
from kcportal.common.text import one_line

_TRUTH = {
    **dict.fromkeys("true t yes y correct right pass passed wahr vrai".split(), 1.0),
    **dict.fromkeys("false f no n incorrect wrong fail failed falsch faux".split(), 0.0),
    **dict.fromkeys(["accepted", "ac", "ok", "success"], 1.0),
}
# What a judge says of a program that did not pass.
_VERDICT = re.compile(r"wrong \w+|[\w -]+ (error|exceeded)|test ?failed|error|timeout|wa|tle|ce|re")
_THOUSANDS = re.compile(r"\d{1,3}(,\d{3})+(\.\d+)?")
_MISSING = frozenset({"", "na", "n/a", "nan", "null", "none", "-"})
_SHORT_DATE = re.compile(r"(?<![\d:./-])(\d{1,2})([./-])(\d{1,2})\2\d{2,4}")
_NO_DATE = datetime(1, 1, 1)
_ABBREVIATION = re.compile(r"(?<=[\dM] )(?!OCT|SAT|SEPT)[A-Z]{1,4}T\b")
# Hours from UTC. Some mean other zones elsewhere, but a log needs only its own two to agree.
_HOURS = {
    "UT": 0,
    "GMT": 0,
    "WET": 0,
    "WEST": 1,
    "BST": 1,
    "CET": 1,
    "CEST": 2,
    "EET": 2,
    "EEST": 3,
}
_HOURS |= {"AST": -4, "ADT": -3, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6}
_HOURS |= {"PST": -8, "PDT": -7, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13}
_ZONES = {name: hours * 3600 for name, hours in _HOURS.items()}


def identifier(cell: str) -> str:
    """A cell as an id. `439.0` is what a spreadsheet made of 439."""
    text = one_line(normalize("NFKC", cell[:300]))[:300]
    return "" if text.casefold() in _MISSING else re.sub(r"^(\d+)[.,]0+$", r"\1", text)


def number(cell: str) -> float | None:
    text = normalize("NFKC", cell[:60]).strip().casefold().replace(",", ".")
    with suppress(ValueError):
        value = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        return value if math.isfinite(value) else None
    return 0.0 if _VERDICT.fullmatch(text) else _TRUTH.get(text)


def share_of(score: str, most: str) -> float | None:
    """A score as a share of its maximum.

    Whether `1,000` is one or a thousand shows only beside the other number.
    """
    cells = [score.strip(), most.strip()]
    is_grouped = [bool(_THOUSANDS.fullmatch(cell)) for cell in cells]
    if all(g or (number(cell) or 0) >= 10 for cell, g in zip(cells, is_grouped, strict=True)) or (
        is_grouped[1] and "," not in cells[0]
    ):
        cells = [
            cell.replace(",", "") if g else cell for cell, g in zip(cells, is_grouped, strict=True)
        ]
    points, full = map(number, cells)
    return points if points is None or not full else min(points / full, 1)


def times_in(cells: Collection[str], told: str = "") -> dict[str, datetime | None]:
    """The times of a whole column.

    One cell cannot tell its unit, or which of its numbers is the day.
    """
    day_first = _is_day_first(cells, told)
    zones = {zone for cell in cells for zone in _ABBREVIATION.findall(cell[:60])}
    if len(zones) > 1 and (unknown := zones - _ZONES.keys()):
        raise Refused(f"Its time zone {min(unknown)} is not known. Give times as in +01:00.")
    counts = {cell: number(cell) for cell in cells}
    in_days = all(30_000 < count < 70_000 for count in counts.values() if count is not None)
    return {cell: _moment(cell, count, day_first, in_days) for cell, count in counts.items()}


def _is_day_first(cells: Collection[str], told: str) -> bool:
    dates = {found.groups(): found[0] for cell in cells if (found := _SHORT_DATE.search(cell))}
    day_first = any(int(a) > 12 or mark == "." for a, mark, _ in dates)
    month_first = any(int(b) > 12 for _, _, b in dates)
    if day_first and month_first:
        raise Refused("Some of its dates put the day first, and others the month.")
    if day_first or month_first or told:
        return day_first or (not month_first and told == "day-first")
    if example := min((text for (a, _, b), text in dates.items() if int(a) != int(b)), default=""):
        raise Refused(f"A date such as {example} may have the day or the month first; say which.")
    return False


def _moment(cell: str, count: float | None, day_first: bool, in_days: bool) -> datetime | None:
    """Parse a date and time.

    A time without a zone counts as UTC. Only the order of times matters.
    """
    text = cell.strip()[:60]
    try:
        if count is not None:
            return _from_count(count, in_days)
        try:
            found = datetime.fromisoformat(text)
        except ValueError:
            with warnings.catch_warnings(action="ignore"):
                found = parser.parse(
                    text,
                    default=_NO_DATE,
                    dayfirst=day_first and bool(_SHORT_DATE.search(text)),
                    tzinfos=_ZONES,
                )
        return (
            None if found.year == 1 else found.replace(tzinfo=found.tzinfo or UTC).astimezone(UTC)
        )
    except (ValueError, ArithmeticError, OSError):
        return None


def _from_count(count: float, in_days: bool) -> datetime:
    """A time from a spreadsheet's days since 1900, or from seconds or milliseconds since 1970."""
    if in_days:
        count = round((count - 25_569) * 86_400)
    return datetime.fromtimestamp(count / 1000 if count > 1e11 else count, UTC)

"""A table with an attempt on each row: ProgSnap2's main table, or any flat log."""

import json
import re
from base64 import b64decode
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from kcportal.common.errors import PastLimit, Refused
from kcportal.common.sheets import Sheet
from kcportal.common.text import decode, storable
from kcportal.learning.reading.cells import identifier, number, share_of, times_in
from kcportal.learning.reading.columns import columns_in, personal_columns
from recommender.syntax.source import MAX_CHARACTERS, unify_line_ends

MAX_ROWS = 1_000_000

# The first of these that has any score stands for an attempt; the others repeat it.
_GRADED_EVENTS = ("submit", "run.program", "run.test")


class Row(NamedTuple):
    number: int
    student: str
    problem: str
    assignment: str
    time: str
    order: float | None
    score: float | None
    event: str
    run: str
    code: str  # or the id of its code state


@dataclass(frozen=True, slots=True)
class Event:
    student: str
    problem: str
    made_at: datetime | None
    order: float
    is_correct: bool
    code: str
    file: str = ""


@dataclass
class Events:
    events: list[Event] = field(default_factory=list)
    left_out: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    order_is_assumed: bool = False
    # All that the log calls each student, by their id in lower case.
    identities: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))


class Options(NamedTuple):
    """What a person has said of how a log is to be read."""

    dates: str = ""  # `day-first` or `month-first`, for where the dates themselves do not say
    columns: Mapping[str, str] = {}
    full_marks: float | None = None


def read_events(
    sheet: Sheet, file: str, options: Options, code_of: Callable[[str], str] | None = None
) -> Events:
    """Read a table's rows as attempts. `code_of` looks a code state up, for ProgSnap2."""
    found = Events()
    rows = _graded(_with_students_apart(list(_rows(sheet, options, found, bool(code_of)))), found)
    full_marks = options.full_marks or _full_marks(rows)
    has_time = any(row.time for row in rows)
    has_order = any(r.order is not None for r in rows)
    # A number that counts the attempts at each problem says nothing of the order of problems.
    places = {(row.student, row.order, row.problem) for row in rows}
    found.order_is_assumed = not has_time and (
        not has_order or len({p[:2] for p in places}) < len(places)
    )
    when = times_in({row.time for row in rows}, options.dates)
    for row in rows:
        if has_time and not when[row.time]:
            found.left_out["Its time is missing or unreadable."].append(row.number)
        elif has_order and not has_time and row.order is None:
            found.left_out["Its order is missing or unreadable."].append(row.number)
        else:
            code = code_of(row.code) if code_of else row.code
            code = unify_line_ends(storable(code[:MAX_CHARACTERS]))
            is_correct = (row.score or 0) >= full_marks - 1e-6
            made_at = when[row.time] if has_time else None
            order = (row.order or 0) if has_time or has_order else _assumed_order(row)
            found.events.append(
                Event(row.student, row.problem, made_at, order, is_correct, code, file)
            )
    return found


def _with_students_apart(rows: list[Row]) -> list[Row]:
    """The events with one spelling for each student.

    Letter case does not count, except where ProgSnap2's ids differ in nothing else.
    """
    spellings = Counter(student.casefold() for student in {row.student for row in rows})
    return [
        row
        if row.event and spellings[row.student.casefold()] > 1
        else row._replace(student=row.student.casefold())
        for row in rows
    ]


def _rows(sheet: Sheet, options: Options, found: Events, by_state: bool) -> Iterator[Row]:
    columns = columns_in(sheet.header, options.columns)
    for name in ("student", "problem", "score", "correct", "code"):
        if len(columns.get(name, [])) > 1:
            raise Refused(
                f"The {name} could be in either column, {' or '.join(columns[name][:2])}."
            )
    is_summary = {"tries", "eventually"} <= columns.keys()
    if not (is_summary or {"score", "correct", "test"} & columns.keys()):
        raise Refused("It has no column called score or correct.")
    place = {name: sheet.header.index(each[0]) for name, each in columns.items()}
    personal = set(personal_columns(sheet.header)) - {place["problem"]} | {place["student"]}
    spellings: dict[str, str] = {}
    rows = list(islice(sheet.rows, MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise PastLimit(f"It has more than {MAX_ROWS:,} rows.")
    for line, cells in rows:
        cell = defaultdict(str, {name: cells[at] for name, at in place.items() if at < len(cells)})
        student = identifier(cell["student"])
        problem = identifier(cell["problem"])
        problem = spellings.setdefault(problem.casefold(), problem)
        if any(map(str.strip, cells[len(sheet.header) :])):
            found.left_out["It has more cells than the header has columns."].append(line)
        elif not (student and problem) or student == "UNKNOWN":
            found.left_out["It names no student, or no problem."].append(line)
        else:
            names = (identifier(cells[at]) for at in personal if at < len(cells))
            found.identities[student.casefold()].update(names)
            yield Row(
                line,
                student,
                problem,
                identifier(cell["assignment"]),
                identifier(_time(cell)),
                number(cell["order"]),
                _score(cell, is_summary),
                cell["event"].strip().casefold(),
                cell["run"],
                identifier(cell["state"]) if by_state else _code(cell["code"]),
            )


def _time(cell: dict[str, str]) -> str:
    """A row's time.

    Where the date has a column of its own, the time may be that of the day alone.
    """
    time, zone = cell["time"].strip(), cell["zone"]
    if not time:
        time, zone = cell["client time"].strip(), cell["client zone"]
    date = cell["date"].strip().removesuffix("00:00:00")
    if time and not re.search(r"(Z|[+-]\d\d:?\d\d)$", time):
        time += zone.strip()
    return f"{date} {time}" if re.match(r"\d\d?:|$", time) else time


def _code(cell: str) -> str:
    """A row's code. PrairieLearn keeps the submitted files in JSON, as base64."""
    if cell.startswith("{") and '"_files"' in cell:
        with suppress(Refused, ValueError, LookupError, TypeError, RecursionError):
            files = json.loads(cell)["_files"]
            return "\n".join(decode(b64decode(file["contents"])) for file in files)
    return cell


def _score(cell: dict[str, str], is_summary: bool) -> float | None:
    """A row's score. A row that sums up a student's tries stands for the first of them."""
    if is_summary:
        tries, eventually = number(cell["tries"]), number(cell["eventually"])
        return None if not tries or eventually is None else float(tries == 1 and eventually == 1)
    if (correct := number(cell["correct"])) is not None:
        return correct
    if not cell["score"].strip() and cell["event"].strip().casefold() == "run.test":
        return number(cell["test"])
    return share_of(cell["score"], cell["most"])


def _graded(rows: list[Row], found: Events) -> list[Row]:
    scored = Counter(row.event for row in rows if row.score is not None)
    chosen = next((event for event in _GRADED_EVENTS if scored[event]), None)
    kept: dict[object, Row] = {}
    for row in rows:
        # The tests of one run make one attempt, which is as good as the worst of them.
        key = (
            (row.student, row.problem, row.run or row.code) if chosen == "run.test" else row.number
        )
        if chosen and row.event != chosen:
            found.left_out[f"Its event type is not {chosen.title()}."].append(row.number)
        elif row.score is None:
            found.left_out["It has no score, or an unreadable one."].append(row.number)
        elif first := kept.get(key):
            kept[key] = first._replace(score=min(first.score or 0, row.score))
            found.left_out["It is a further test of the same run."].append(row.number)
        else:
            kept[key] = row
    return list(kept.values())


def _full_marks(rows: list[Row]) -> float:
    highest = max((row.score or 0 for row in rows), default=0)
    if highest > 1 and highest != 100:
        raise Refused(
            f"Its scores go up to {highest:g}. Say what full marks are, or add a column MaxScore."
        )
    return max(highest, 1)


def _assumed_order(row: Row) -> float:
    """Order rows by assignment and then by problem.

    Those that tie keep the order of their import.
    """
    return _digits(row.assignment) * 1e7 + _digits(row.problem) if row.assignment else 0


def _digits(name: str) -> int:
    return int("".join(filter(str.isdecimal, name))[:7] or 0)

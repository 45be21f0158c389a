"""From the files that a grading system exports to attempts. Nothing is saved here."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from kcportal.common.errors import PastLimit, Refused
from kcportal.common.sheets import Sheet, read_delimited, sheet_of
from kcportal.common.text import one_line
from kcportal.common.workbooks import worksheets
from kcportal.learning.reading import gradescope
from kcportal.learning.reading.columns import columns_in
from kcportal.learning.reading.events import Event, Events, Options, read_events
from kcportal.learning.reading.expert import read_expert_tags
from kcportal.learning.reading.platforms import as_a_plain_log, is_an_export
from kcportal.learning.reading.progsnap import code_states, is_main_table, is_part_of_a_log
from kcportal.uploads.files import File, unzip

MAX_PROBLEMS = 2_000
_TABLES = (".csv", ".tsv", ".txt", ".xlsx")


@dataclass
class Submissions:
    events: list[Event] = field(default_factory=list)
    expert_tags: dict[str, list[str]] = field(default_factory=dict)
    order_is_assumed: bool = False
    left_out: list[dict[str, Any]] = field(default_factory=list)  # file, reason, and rows or none

    columns: dict[str, None] = field(default_factory=dict)  # of all tables
    mapping: dict[str, str] = field(default_factory=dict)  # field -> column
    identities: dict[str, set[str]] = field(default_factory=dict)  # see `Events`

    def add(self, file: File, found: Events) -> None:
        self.events += found.events
        for student, names in found.identities.items():
            self.identities.setdefault(student, set()).update(names)
        self.order_is_assumed |= found.order_is_assumed and bool(found.events)
        for reason, rows in found.left_out.items():
            self.leave_out(file, reason, rows)

    def leave_out(self, file: File, reason: str, rows: Sequence[int] = ()) -> None:
        entry = {"file": str(file.path), "reason": one_line(reason), "count": len(rows)}
        self.left_out.append(entry | {"rows": _as_ranges(rows)})

    def summary(self) -> dict[str, Any]:
        return {
            "students": len({event.student for event in self.events}),
            "problems": len({event.problem for event in self.events}),
            "attempts": len(self.events),
            "without_code": sum(not event.code for event in self.events),
            "tagged_problems": len(self.expert_tags),
            "expert_kcs": sorted({kc for kcs in self.expert_tags.values() for kc in kcs}),
            "order_is_assumed": self.order_is_assumed,
            "left_out": self.left_out,
            "correct": sum(event.is_correct for event in self.events),
            "columns": list(self.columns),
            "mapping": self.mapping,
        }


def read_submissions(files: Sequence[File], *chosen: Any, **named: Any) -> Submissions:
    """Read logs and Q-matrices. The further arguments are those of `Options`."""
    found = Submissions()
    options = Options(*chosen, **named)
    files = [file for file in files if "__MACOSX" not in file.path.parts]
    roots = {file.path.parent for file in files if is_main_table(file)}
    for file in _logs_among(files):
        if is_part_of_a_log(file, roots):
            continue
        try:
            if gradescope.is_metadata(file):
                sheet: Sheet | None = gradescope.read(file, files)
            elif file.suffix not in _TABLES and len(files) > 1:
                raise Refused("It is not a table.")
            else:
                sheet = as_a_plain_log(_sheet(file, options), file, files)
            if sheet:
                _read_sheet(found, file, sheet, options, files)
        except PastLimit:
            raise
        except Refused as reason:
            found.leave_out(file, str(reason))
    if len({event.problem for event in found.events}) > MAX_PROBLEMS:
        raise PastLimit(f"It has more than {MAX_PROBLEMS:,} problems.")
    return found


def _logs_among(files: Sequence[File]) -> list[File]:
    """The files, without the students' own in the folders below an export's list of them."""
    lists = (file for file in files if gradescope.is_metadata(file) or file.path.name == "info.csv")
    roots = {file.path.parent for file in lists}
    return [
        file for file in files if file.path.parent in roots or roots.isdisjoint(file.path.parents)
    ]


def _sheet(file: File, options: Options) -> Sheet:
    def score(header: Sequence[str]) -> int:
        if is_an_export(header):
            return len(header)
        columns = columns_in(header, options.columns)
        return len(columns) * ("problem" in columns)

    if file.suffix == ".xlsx":
        unzip(data := file.read())
        sheets = []
        for _, rows in worksheets(data):
            with suppress(Refused):  # an empty one
                sheets.append(sheet_of(rows, score))
        if len(tables := [sheet for sheet in sheets if score(sheet.header)]) != 1:
            raise Refused("Exactly one of its sheets has to have a column called problem.")
        return tables[0]
    return read_delimited(file.text(), score)


def _read_sheet(
    found: Submissions, file: File, sheet: Sheet, options: Options, files: Sequence[File]
) -> None:
    columns = columns_in(sheet.header, options.columns)
    found.columns |= dict.fromkeys(filter(None, sheet.header[:100]))
    found.mapping |= {name: each[0] for name, each in columns.items()}
    if "problem" not in columns:
        advice = " A gradebook has final marks only; give a row for each attempt."
        advice *= "student" in columns
        raise Refused(f"It has no column called problem, question or exercise.{advice}")
    if "student" not in columns:
        if {"score", "correct"} & columns.keys():
            raise Refused("It has no column called student, subject or user.")
        found.expert_tags |= read_expert_tags(sheet)
    elif is_main_table(file) and "code" not in columns:
        with code_states(file, files) as code_of:
            found.add(file, read_events(sheet, str(file.path), options, code_of))
    else:
        found.add(file, read_events(sheet, str(file.path), options))


def _as_ranges(rows: Sequence[int]) -> str:
    runs: list[list[int]] = []
    for row in sorted(rows):
        if runs and runs[-1][1] == row - 1:
            runs[-1][1] = row
        else:
            runs.append([row, row])
    return ", ".join(str(first) if first == last else f"{first}-{last}" for first, last in runs)

"""What a person chose in a preview, and reading an upload by those choices."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import PurePosixPath
from typing import Any

from kcportal.courses.models import Activity, Course
from kcportal.exchange.formats.columns import Columns
from kcportal.exchange.formats.items import Skip
from kcportal.exchange.leftovers import leftovers
from kcportal.exchange.matching import digest, match
from kcportal.exchange.models import Habits, Origin
from kcportal.exchange.records import Reading, Record, read_course
from kcportal.exchange.splitting import split_record
from kcportal.uploads.files import File
from recommender.model import Progress, no_progress

_TRACED = ("code", "title", "statement")


@dataclass
class Choices:
    """What a person has chosen in a preview.

    Rows go by their handle. Files and folders go by their path, and can only be left out.
    """

    out: list[str] = field(default_factory=list)
    back: list[str] = field(default_factory=list)
    split: list[str] = field(default_factory=list)
    unsolved: list[str] = field(default_factory=list)  # their code is no solution
    are_sections_topics: bool = False
    site: str = ""  # the address under which the book is published
    columns: dict[str, dict[str, str]] = field(default_factory=dict)  # for each header
    # For each row that is left out, its id, file and digests, by which it is known in a later file.
    traces: dict[str, dict[str, Any]] = field(default_factory=dict)

    @classmethod
    def of(cls, course: Course | None, options: dict[str, Any] | None = None) -> Choices:
        """The choices of an upload, or else those that the course has remembered."""
        habits = Habits.objects.filter(course=course).first()
        return cls(**(options or {}).get("choices", habits.choices if habits else {}))

    def remember(self, course: Course) -> None:
        Habits.objects.update_or_create(course=course, defaults={"choices": asdict(self)})

    def leave_out(self, names: Iterable[str]) -> None:
        self.out = sorted({*self.out, *names})
        self.back = sorted({*self.back} - {*self.out})

    def bring_back(self, handles: Iterable[str]) -> None:
        self.back = sorted({*self.back, *handles})
        self.out = sorted({*self.out} - {*self.back})


def read_as_chosen(
    files: Sequence[File],
    course: Course | None,
    choices: Choices,
    columns: Columns | None = None,
    progress: Progress = no_progress,
) -> Reading:
    columns = columns or Columns()
    columns.remembered = choices.columns
    reading = read_course(files, columns, choices.back, progress, choices.site)
    split, unsolved = set(choices.split), set(choices.unsolved)
    records = []
    for whole in reading.records:
        if whole.handle in unsolved:
            whole.values["code"], whole.error_line = "", None
        if choices.are_sections_topics and (section := whole.values.get("section")):
            whole.values["topic"] = section[:200]
        parts = split_record(whole) if whole.handle in split else [whole]
        if len(parts) > 1 and Activity.objects.filter(course=course, key=whole.key).exists():
            parts[0].warnings.append("The whole file is in the course too, until you delete it.")
        records += parts
    reading.records = []
    for record, reason in zip(records, _reasons_against(records, course, choices), strict=True):
        if reason:
            reading.skipped.append(Skip(record.source, reason, record.handle))
        else:
            reading.records.append(record)
    if course:
        reading.records += leftovers(course, records, files)
    return reading


def places_of(source: str) -> Iterator[str]:
    """The file that a row comes from, and each folder around it."""
    path = PurePosixPath(source.partition(", ")[0])
    yield str(path)
    yield from (f"{folder}/" for folder in path.parents if folder.name)


def _reasons_against(
    records: Sequence[Record], course: Course | None, choices: Choices
) -> Iterator[str]:
    """Why each record stays out, if it does. Those that are left out leave their traces."""
    out, back = set(choices.out), set(choices.back)
    for record, gone in zip(records, _gone_for(records, course, choices), strict=True):
        is_left_out = gone is not None and gone.pk < 0
        if record.handle in back:
            if gone and is_left_out:
                choices.out = [each for each in choices.out if each != gone.provenance]
                del choices.traces[gone.provenance]
            yield ""
        elif record.handle in out or is_left_out:
            digests = {name: digest(name, record.values.get(name, "")) for name in _TRACED}
            trace = {"key": record.key, "file": record.file, "digests": digests}
            choices.traces[gone.provenance if gone and is_left_out else record.handle] = trace
            yield "It was left out in a preview."
        elif not out.isdisjoint(places_of(record.source)):
            yield "It was left out in a preview."
        else:
            yield "It was deleted from the course." if gone else ""


def _gone_for(
    records: Sequence[Record], course: Course | None, choices: Choices
) -> list[Activity | None]:
    """The deleted or left-out activity that each record is, by the rules that find a living one."""
    stored = Activity.with_deleted.filter(course=course).select_related("origin")
    gone = [*stored.filter(is_deleted=True), *_left_out(choices)]
    if not gone:
        return [None] * len(records)
    living = list(stored.filter(is_deleted=False))
    in_use = {activity.key for activity in living}
    matches = match(records, [*living, *(each for each in gone if each.key not in in_use)])
    return [
        activity if activity and activity.is_deleted and not is_doubtful else None
        for _, activity, is_doubtful in matches
    ]


def _left_out(choices: Choices) -> Iterator[Activity]:
    """A stand-in for each row that was left out. It has a negative number, and is never saved."""
    for number, (handle, trace) in enumerate(choices.traces.items(), 1):
        activity = Activity(pk=-number, key=trace["key"], provenance=handle, is_deleted=True)
        activity.origin = Origin(file=trace["file"], digests=trace["digests"])
        yield activity

"""What a person chose in a preview, and reading an upload by those choices."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import PurePosixPath
from typing import Any

from kcportal.courses.models import Activity, Course
from kcportal.exchange.formats import read_course
from kcportal.exchange.formats.columns import Columns
from kcportal.exchange.matching import is_related
from kcportal.exchange.models import Habits
from kcportal.exchange.records import Reading, Record, Skip
from kcportal.exchange.splitting import split_record
from kcportal.uploads.files import File
from recommender.model import Progress, no_progress


@dataclass
class Choices:
    """What a person has left out, brought back or split in a preview.

    Rows go by their handle. Files and folders go by their path, and can only be left out.
    """

    out: list[str] = field(default_factory=list)
    back: list[str] = field(default_factory=list)
    split: list[str] = field(default_factory=list)
    columns: dict[str, dict[str, str]] = field(default_factory=dict)  # for each header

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
    reading = read_course(files, columns, choices.back, progress)
    sieve = _Sieve(course, choices)
    split = set(choices.split)
    records = reading.records
    reading.records = []
    for whole in records:
        parts = split_record(whole) if whole.handle in split else [whole]
        if len(parts) > 1 and Activity.objects.filter(course=course, key=whole.key).exists():
            parts[0].warnings.append("The whole file is in the course too, until you delete it.")
        for record in parts:
            if reason := sieve.reason_against(record):
                reading.skipped.append(Skip(record.source, reason, record.handle))
            else:
                reading.records.append(record)
    return reading


def places_of(source: str) -> Iterator[str]:
    """The file that a row comes from, and each folder around it."""
    path = PurePosixPath(source.partition(", ")[0])
    yield str(path)
    yield from (f"{folder}/" for folder in path.parents if folder.name)


class _Sieve:
    def __init__(self, course: Course | None, choices: Choices) -> None:
        self._out, self._back = set(choices.out), set(choices.back)
        living = Activity.objects.filter(course=course).values("key")
        gone = Activity.with_deleted.filter(course=course, is_deleted=True).exclude(key__in=living)
        self._deleted = {activity.key: activity for activity in gone}

    def reason_against(self, record: Record) -> str | None:
        deleted = self._deleted.get(record.key)
        if record.handle in self._back:
            return None
        if not self._out.isdisjoint([record.handle, *places_of(record.source)]):
            return "It was left out in a preview."
        if deleted and is_related(record, deleted):
            return "It was deleted from the course."
        return None

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from kcportal.common.errors import Refused
from kcportal.common.text import counted
from kcportal.courses.commands import CourseCommand
from kcportal.courses.models import Course, Hold
from kcportal.courses.permissions import Permission
from kcportal.exchange.choices import Choices, read_as_chosen
from kcportal.exchange.importing import carry_out
from kcportal.exchange.merging import Step, plan
from kcportal.exchange.records import Record
from kcportal.uploads.files import from_disk


class Command(CourseCommand):
    permission = Permission.EDIT_ACTIVITIES
    help = (
        "Add and update a course's activities from a file, zip or folder. A new course is created."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("path", type=Path, metavar="PATH")
        parser.add_argument(
            "--overwrite",
            action="store_true",
            help="where both have changed, take the file's value",
        )

    def handle(self, *, name: str, path: Path, overwrite: bool, **_: Any) -> None:
        known = self.find_course(name)
        reading = read_as_chosen(from_disk(path), known, Choices.of(known))
        if not reading.records:
            causes = [f" {skip.source}: {skip.reason}" for skip in reading.skipped[:1]]
            raise Refused(
                f"{path.name} holds no activities.{''.join(causes) or ' It has no rows.'}"
            )
        for skip in reading.skipped:
            self.note(f"Skipped {skip.source}: {skip.reason}")
        with self.found_or_created(name) as course:
            summary = carry_out(
                course, lambda: self._plan(course, reading.records, overwrite), None
            )
        self.stdout.write(f"{course}: {summary}, {len(reading.skipped):,} skipped.")

    def _plan(self, course: Course, records: Sequence[Record], overwrite: bool) -> list[Step]:
        steps = plan(course, records)
        for step in steps:
            if overwrite:
                step.let_file_win()
            if kept := ", ".join(step.conflicts):
                self.note(f"Kept the portal's {kept} of {step.record.key}; see --overwrite.")
            for warning in step.record.warnings:
                self.note(f"{step.record.source}: {warning}")
        holds = Counter(step.taken.get("hold") for step in steps)
        for hold in filter(holds.get, Hold):
            size = counted(holds[hold], "activity")
            self.note(f"Held back {size} from students; see Publish. {hold.label}.")
        return steps

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from kcportal.common.errors import Refused
from kcportal.common.forms import valid
from kcportal.common.text import counted
from kcportal.courses.commands import CourseCommand
from kcportal.courses.holds import Hold
from kcportal.courses.models import Course
from kcportal.courses.permissions import Permission
from kcportal.exchange.checkup import check_up
from kcportal.exchange.choices import Choices, read_as_chosen
from kcportal.exchange.formats.columns import Columns
from kcportal.exchange.forms import SiteForm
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
            "--site", metavar="URL", help="where the book is published, for a link to each page"
        )
        parser.add_argument(
            "--overwrite",
            action="store_true",
            help="where both have changed, take the file's value",
        )

    def handle(self, *, name: str, path: Path, site: str | None, overwrite: bool, **_: Any) -> None:
        known = self.find_course(name)
        choices = Choices.of(known)
        choices.site = valid(SiteForm({"site": site}))["site"] or choices.site
        files = from_disk(path)
        columns = Columns()
        reading = read_as_chosen(files, known, choices, columns)
        if not reading.records:
            causes = [f" {skip.source}: {skip.reason}" for skip in reading.skipped[:1]]
            raise Refused(
                f"{path.name} holds no activities.{''.join(causes) or ' It has no rows.'}"
            )
        for concern in check_up(reading):
            remedy = f" The preview offers “{concern.remedy}”." if concern.remedy else ""
            self.note(f"Check-up: {concern.text}{remedy}")
        if columns.is_guessed:
            guesses = ", ".join(f"{name} in “{column}”" for name, column in columns.used.items())
            self.note(f"Check-up: the columns were told by their content: {guesses}.")
        for skip in reading.skipped:
            self.note(f"Skipped {skip.source}: {skip.reason}")
        with self.found_or_created(name) as course:
            make_plan = partial(self._plan, course, reading.records, overwrite)
            summary = carry_out(course, make_plan, None, files=files)
            if site:
                choices.remember(course)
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

from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from django.db import transaction

from kcportal.common.errors import Refused
from kcportal.courses.actions import create_course
from kcportal.courses.commands import CourseCommand
from kcportal.exchange.formats import read_course
from kcportal.exchange.importing import import_records


class Command(CourseCommand):
    help = "Add and update a course's activities, creating the course if it is new."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("path", type=Path, metavar="PATH")

    def handle(self, *, name: str, path: Path, **_: Any) -> None:
        try:
            reading = read_course(path.name, path.read_bytes())
        except OSError as error:
            raise Refused(f"{path} cannot be read: {error.strerror}.") from error
        for skip in reading.skipped:
            self.note(f"Skipped {skip.source}: {skip.reason}")
        with transaction.atomic():
            course = self.find_course(name) or create_course(name)
            summary = import_records(course, reading.records)
        self.stdout.write(f"{course}: {summary}, {len(reading.skipped)} skipped.")

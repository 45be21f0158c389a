from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from django.utils.text import Truncator

from kcportal.common.text import counted
from kcportal.courses.commands import CourseCommand
from kcportal.courses.permissions import Permission
from kcportal.learning.actions import DEFAULT_NAME, save_submissions
from kcportal.learning.forms import DATE_ORDERS
from kcportal.learning.reading import read_submissions
from kcportal.uploads.files import from_disk


class Command(CourseCommand):
    permission = Permission.USE_SUBMISSIONS
    help = "Import ProgSnap2, flat tables of attempts, or an expert's Q-matrix."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("paths", type=Path, nargs="+", metavar="PATH")
        parser.add_argument("--data-set", default=DEFAULT_NAME, metavar="NAME")
        parser.add_argument("--dates", choices=list(DATE_ORDERS), help="where they are ambiguous")
        parser.add_argument("--full-marks", type=float, metavar="SCORE", help="what passes")

    def handle(
        self, *, name: str, paths: list[Path], data_set: str, dates: str | None, **options: Any
    ) -> None:
        found = read_submissions(from_disk(*paths), dates or "", full_marks=options["full_marks"])
        with self.found_or_created(name) as course:
            stored, outcome = save_submissions(course, data_set[:200], found)
        for each in found.left_out:
            where = each["file"]
            if each["count"]:
                where += f", {counted(each['count'], 'row')} ({Truncator(each['rows']).chars(60)})"
            self.note(f"Left out {where}: {each['reason']}")
        if found.order_is_assumed:
            self.note(
                "Some rows have neither time nor order across problems, so their order is assumed."
            )
        summary = found.summary()
        students = counted(summary["students"], "student")
        problems = counted(summary["problems"], "problem")
        if found.expert_tags:
            outcome += f"; KCs for {counted(len(found.expert_tags), 'problem')}"
        self.stdout.write(f"{stored}: {students}, {problems}, {outcome}.")

import json
from typing import Any

from django.core.management.base import CommandParser

from kcportal.common import commands
from kcportal.courses.commands import CourseCommand
from kcportal.courses.permissions import Permission
from kcportal.curriculum.atlas import Atlas
from kcportal.curriculum.jobs import draw_map
from kcportal.curriculum.profiles import Survey
from kcportal.jobs.execution import execute_here
from kcportal.jobs.progress_bar import progress_bar
from recommender.extractor import map_version


class Command(CourseCommand):
    permission = Permission.READ_CURATION
    help = "Print the curriculum map as JSON, drawing it first if there is none like it."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--seed", type=commands.seed, default=0, metavar="N")
        parser.add_argument("--paper", action="store_true", help="one pass on 15 x 10 cells")
        parser.add_argument("--format", choices=["json"], default="json")

    def handle(self, *, name: str, seed: int, paper: bool, **_: Any) -> None:
        course = self.course(name)
        fitting = course.maps.filter(seed=seed, as_in_paper=paper, extractor=map_version())
        if not fitting.exists():
            with progress_bar() as show:
                execute_here(draw_map, course, show, seed=seed, paper=paper)
        self.stdout.write(json.dumps(Atlas(fitting[0], Survey(course)).as_json()))

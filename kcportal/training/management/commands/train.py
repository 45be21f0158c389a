from typing import Any

from django.core.management.base import CommandParser

from kcportal.common import commands
from kcportal.courses.commands import CourseCommand
from kcportal.courses.permissions import Permission
from kcportal.jobs.progress_bar import progress_bar
from kcportal.training.actions import request_training, train_now
from recommender.methods import DEFAULT_METHOD, METHODS


class Command(CourseCommand):
    permission = Permission.TRAIN
    help = "Train a course's model and make it the active one."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--seed", type=commands.seed, default=0, metavar="N")
        parser.add_argument("--method", choices=list(METHODS), default=DEFAULT_METHOD)
        parser.add_argument(
            "--background", action="store_true", help="leave it to a worker, and its quality gate"
        )

    def handle(self, *, name: str, method: str, seed: int, background: bool, **_: Any) -> None:
        course = self.course(name)
        if background:
            queued = request_training(course, method=method, seed=seed)
            self.stdout.write(f"Queued {queued}.")
            return
        with progress_bar() as show:
            job = train_now(course, method, seed, show)
        self.stdout.write(job.outcome)

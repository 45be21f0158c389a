import json
from typing import Any

from django.core.management.base import CommandParser

from kcportal.common import commands
from kcportal.courses.permissions import Permission
from kcportal.jobs.execution import execute_here
from kcportal.jobs.progress_bar import progress_bar
from kcportal.learning.commands import DataSetCommand
from kcportal.learning.jobs import analyse_data_set
from kcportal.learning.models import Analysis


class Command(DataSetCommand):
    permission = Permission.USE_SUBMISSIONS
    help = "Run KC-Finder, compare the KC models, and print the report as JSON."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--seed", type=commands.seed, default=0, metavar="N")
        parser.add_argument("--drop-short", action="store_true", help="code of 3 lines or fewer")
        parser.add_argument("--drop-sudden", action="store_true", help="students who leap ahead")
        parser.add_argument("--format", choices=["json"], default="json")

    def handle(self, *, name: str, data_set: str | None, **options: Any) -> None:
        chosen = self.data_set(name, data_set)
        settings = {key: options[key] for key in ("seed", "drop_short", "drop_sudden")}
        with progress_bar() as show:
            execute_here(analyse_data_set, chosen.course, show, data_set=chosen.pk, **settings)
        facts = {
            "data_set": chosen.name,
            "simulated": chosen.is_simulated,
            "order_is_assumed": chosen.order_is_assumed,
        }
        self.stdout.write(json.dumps(facts | Analysis.objects.get(data_set=chosen).report))

from typing import Any

from django.core.management.base import CommandParser

from kcportal.courses.permissions import Permission
from kcportal.jobs.execution import execute_here
from kcportal.jobs.progress_bar import progress_bar
from kcportal.learning import exports
from kcportal.learning.commands import DataSetCommand
from kcportal.learning.diagnosis import mistakes_basis
from kcportal.learning.jobs import find_mistakes


class Command(DataSetCommand):
    permission = Permission.USE_SUBMISSIONS
    help = (
        "Print up to three suspected lines for each failed attempt, finding them first if need be."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        self.add_format(parser)

    def handle(self, *, name: str, data_set: str | None, **options: Any) -> None:
        chosen = self.data_set(name, data_set)
        if chosen.mistakes_basis != mistakes_basis(chosen):
            with progress_bar() as show:
                execute_here(find_mistakes, chosen.course, show, data_set=chosen.pk)
        table = exports.mistakes(chosen)
        self.write_rows(options["format"], table.columns, table.rows)

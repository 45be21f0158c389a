from typing import Any

from django.core.management.base import CommandParser

from kcportal.courses.permissions import Permission
from kcportal.learning import exports
from kcportal.learning.commands import DataSetCommand


class Command(DataSetCommand):
    permission = Permission.USE_SUBMISSIONS
    help = "Print a data set's attempts as the portal read them, under their pseudonyms."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        self.add_format(parser)

    def handle(self, *, name: str, data_set: str | None, **options: Any) -> None:
        table = exports.attempts(self.data_set(name, data_set))
        self.write_rows(options["format"], table.columns, table.rows)

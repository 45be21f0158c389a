from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.core.management.commands import migrate

from kcportal.common.errors import Refused
from kcportal.server.safety_copies import LIFE, copy_before_migrating


class Command(migrate.Command):
    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--no-copy",
            dest="keep_copy",
            action="store_false",
            help="keep no copy of SQLite's file",
        )

    def handle(self, *arguments: Any, keep_copy: bool, **options: Any) -> None:
        only_looks = options["plan"] or options["check_unapplied"]
        try:
            copy = copy_before_migrating() if keep_copy and not only_looks else None
        except Refused as error:
            raise CommandError(error) from error
        if copy:
            notice = f"The database as it was is kept for {LIFE.days} days, in {copy}."
            self.stderr.write(notice, style_func=str)
        super().handle(*arguments, **options)

"""What the management commands share: one-sentence failures and the three output formats."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import OperationalError
from tabulate import tabulate

from kcportal.common.errors import Refused
from kcportal.common.schema import is_up_to_date
from kcportal.common.tables import Table
from kcportal.common.text import one_line


class PortalCommand(BaseCommand):
    requires_system_checks = []
    needs_current_database = True

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            if not is_up_to_date() and self.needs_current_database:
                raise Refused("The database is not up to date; run the `migrate` command first.")
            return super().execute(*args, **options)
        except Refused as error:
            raise CommandError(error) from error
        except OSError as error:
            raise CommandError(
                f"{error.filename or 'A file'} cannot be used: {error.strerror}."
            ) from error
        except OperationalError as error:
            raise CommandError(f"The database failed: {one_line(str(error))}") from error

    def note(self, message: str) -> None:
        self.stderr.write(message, style_func=str)

    def add_format(self, parser: CommandParser) -> None:
        parser.add_argument("--format", choices=["table", "csv", "json"], default="table")

    def write_rows(self, style: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        if style == "csv":
            for line in Table(columns, rows).lines():
                self.stdout.write(line)
        elif style == "json":
            self.stdout.write(json.dumps([dict(zip(columns, row, strict=True)) for row in rows]))
        else:
            self.stdout.write(tabulate(list(rows), columns, disable_numparse=True))


def positive(text: str) -> int:
    """An argparse type."""
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def seed(text: str) -> int:
    """An argparse type: what NumPy, torch and the database all accept."""
    if not 0 <= int(text) < 2**31:
        raise ValueError(text)
    return int(text)

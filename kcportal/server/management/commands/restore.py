from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from kcportal.common.commands import PortalCommand
from kcportal.server.backups import restore


class Command(PortalCommand):
    help = "Fill an empty portal from a backup."
    needs_current_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path, metavar="FILE")

    def handle(self, *, path: Path, **_: Any) -> None:
        restore(path)
        self.stdout.write(f"Restored {path}.")

from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from kcportal.common.commands import PortalCommand
from kcportal.common.errors import Refused
from kcportal.server.backups import back_up
from kcportal.server.workers import stop_on_signals


class Command(PortalCommand):
    help = "Write the whole portal to one file. It may keep running meanwhile."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path, metavar="FILE")

    def handle(self, *, path: Path, **_: Any) -> None:
        if path.exists():
            raise Refused(f"{path} exists already, and a backup never replaces a file.")
        if not path.parent.is_dir():
            raise Refused(f"There is no folder {path.parent}.")
        stop_on_signals()
        try:
            back_up(path)
        except KeyboardInterrupt:
            raise Refused("Interrupted. No backup was written.") from None
        self.stdout.write(f"Backed up to {path}.")

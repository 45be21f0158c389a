from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from django.utils.encoding import force_bytes

from kcportal.common.errors import Refused
from kcportal.courses.permissions import Permission
from kcportal.exchange.exports import EXPORTS
from kcportal.recommendations.commands import ModelCommand


class Command(ModelCommand):
    permission = Permission.EXPORT
    help = "Write a course out, to standard output or to a file."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--format", choices=list(EXPORTS), default="jsonl")
        parser.add_argument("--output", type=Path, metavar="FILE")

    def handle(self, *, name: str, output: Path | None, **options: Any) -> None:
        export = EXPORTS[options["format"]]
        course = self.course_with_model(name) if export.uses_model else self.course(name)
        content = b"".join(map(force_bytes, export.write(course)))
        if output:
            mark = "\ufeff".encode() if export.ending.endswith(".csv") else b""  # for Excel
            output.write_bytes(mark + content)
        elif options["format"] == "imscc":
            raise Refused("A cartridge is a zip file; name one with --output.")
        else:
            self.stdout.write(content.decode(), ending="")

import signal
from contextlib import suppress
from typing import Any

from django.core.management.base import CommandParser

from kcportal.common.commands import PortalCommand
from kcportal.jobs.registry import Queue
from kcportal.server.workers import running_workers, stop_on_signals


class Command(PortalCommand):
    help = "Run workers, and no web server, until Ctrl-C."

    def add_arguments(self, parser: CommandParser) -> None:
        names = [queue.value for queue in Queue]
        parser.add_argument("--queue", choices=names, action="append", help="all, unless named")

    def handle(self, *, queue: list[str] | None, **_: Any) -> None:
        stop_on_signals()
        queues = {Queue(name) for name in queue or Queue}
        with suppress(KeyboardInterrupt), running_workers(queues):
            signal.pause()

import resource
import socket
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import CommandParser
from django.core.wsgi import get_wsgi_application
from waitress.server import create_server

from kcportal.common.commands import PortalCommand
from kcportal.common.errors import Refused
from kcportal.courses.models import Course
from kcportal.curriculum.jobs import FEWEST_ACTIVITIES, draw_map
from kcportal.curriculum.profiles import on_the_map
from kcportal.jobs.execution import execute_here
from kcportal.jobs.progress_bar import progress_bar
from kcportal.jobs.registry import Queue
from kcportal.server.demo import LIBRARY_TITLE, TITLE
from kcportal.server.first_start import SignIns, ensure_admin, ensure_demo
from kcportal.server.lanes import Lanes
from kcportal.server.proxies import behind_proxies
from kcportal.server.workers import running_workers, stop_on_signals
from kcportal.training.actions import train_now
from recommender.model import no_progress

_IDLE_SECONDS = 20
_MOST_FILES = 10_000
_FILES_BESIDE_CONNECTIONS = 0.3  # as a share: uploads, buffers and the database


def _most_connections() -> int:
    """How many connections the process can keep, once it has raised its limit of open files."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    files = _MOST_FILES if hard == resource.RLIM_INFINITY else min(hard, _MOST_FILES)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, files), hard))
    return int(files * (1 - _FILES_BESIDE_CONNECTIONS))


class Command(PortalCommand):
    help = "Migrate, then run the web server and the workers until Ctrl-C."
    needs_current_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--demo", action="store_true", help="add a course and its sign-ins")
        parser.add_argument("--port", type=int, default=8000, metavar="N", help="0 for any free")
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on")
        parser.add_argument("--no-workers", action="store_true", help="leave the jobs to `work`")

    def handle(self, *, demo: bool, host: str, port: int, no_workers: bool, **_: Any) -> None:
        stop_on_signals()
        server = self._listen(host, port)
        with suppress(KeyboardInterrupt):
            call_command("migrate", verbosity=0)
            self._announce(ensure_admin())
            if demo:
                self._prepare_demo()
            with running_workers([] if no_workers else list(Queue)):
                self.stdout.write(f"KC Portal is at http://{host}:{server.effective_port}/")
                self.stdout.flush()
                self.note("Ctrl-C stops it. `reset_password NAME` replaces a lost password.")
                server.run()

    def _listen(self, host: str, port: int) -> Any:
        proxies = settings.TRUSTED_PROXIES if settings.PUBLIC_URL.hostname else []
        if not 0 <= port <= 65535:
            raise Refused(f"{port} is not a port number.")
        try:
            return create_server(
                behind_proxies(get_wsgi_application(), proxies),
                host=socket.gethostbyname(host),
                port=port,
                _dispatcher=Lanes(),
                # A browser keeps several connections open, and an idle one costs no thread.
                connection_limit=_most_connections(),
                channel_timeout=_IDLE_SECONDS,
                cleanup_interval=_IDLE_SECONDS // 4,
                asyncore_use_poll=True,  # `select` knows only 1,024 files
                # With room for the form, and for a file just past the limit to get a page.
                max_request_body_size=settings.MAX_UPLOAD_BYTES * 5 // 4,
                clear_untrusted_proxy_headers=False,  # `behind_proxies` does
            )
        except OSError as error:
            raise Refused(
                f"Cannot listen on {host}:{port} ({error.strerror}); try --port."
            ) from error

    def _prepare_demo(self) -> None:
        self._announce(ensure_demo())
        for course in Course.objects.filter(title__in=[TITLE, LIBRARY_TITLE], versions=None):
            with progress_bar() as show:
                train_now(course, watch=show)
            if on_the_map(course).count() >= FEWEST_ACTIVITIES:
                execute_here(draw_map, course, no_progress)

    def _announce(self, sign_ins: SignIns) -> None:
        """Print the sign-ins at once, since a password that was never shown is lost."""
        for username, password in sign_ins.items():
            self.stdout.write(f"Sign in as {username:10} with the password {password}")

"""Celery workers as child processes."""

import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from kcportal.jobs.broker import prepare_embedded_broker

logger = logging.getLogger(__name__)

_SECONDS_TO_STOP = 3


def stop_on_signals() -> None:
    """Make the usual signals act as Ctrl-C does."""
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, signal.default_int_handler)


@contextmanager
def running_workers(queues: Iterable[str]) -> Iterator[None]:
    """Run a worker for each queue, and start it again if it dies."""
    prepare_embedded_broker()
    stop = threading.Event()
    keepers = [threading.Thread(target=_keep_running, args=(queue, stop)) for queue in queues]
    try:
        for keeper in keepers:
            keeper.start()
        yield
    finally:
        stop.set()
        for keeper in keepers:
            keeper.join()


def _keep_running(queue: str, stop: threading.Event) -> None:
    command = [sys.executable, "-m", "kcportal.server.worker", queue]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    while not stop.is_set():
        # In a process group of its own, so that it can be stopped whole.
        worker = subprocess.Popen(
            command, stdin=subprocess.PIPE, env=environment, start_new_session=True
        )
        while not stop.wait(1) and worker.poll() is None:
            pass
        if not stop.is_set():
            logger.warning("The %s worker died, and is started again.", queue)
        worker.terminate()
        with suppress(subprocess.TimeoutExpired):
            worker.wait(_SECONDS_TO_STOP)
        # A job that this cuts short has saved nothing, and runs again.
        with suppress(ProcessLookupError):
            os.killpg(worker.pid, signal.SIGKILL)
        worker.communicate()

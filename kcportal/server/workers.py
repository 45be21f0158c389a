"""Celery workers as child processes of `serve`."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from kcportal.jobs.registry import Queue

_SECONDS_TO_STOP = 3


def worker_command(queue: str) -> list[str]:
    return [
        *(sys.executable, "-m", "celery", "--quiet", "--app", "kcportal.celery", "worker"),
        *("--queues", queue, "--hostname", f"{queue}@%h", "--concurrency", "1"),
        *("--loglevel", "warning", "--without-gossip", "--without-mingle", "--without-heartbeat"),
    ]


@contextmanager
def running_workers() -> Iterator[None]:
    """One for each queue, each in a process group of its own so that it can be stopped whole."""
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    workers = [
        subprocess.Popen(worker_command(queue), env=environment, start_new_session=True)
        for queue in Queue
    ]
    try:
        yield
    finally:
        for worker in workers:
            worker.terminate()
        for worker in workers:
            with suppress(subprocess.TimeoutExpired):
                worker.wait(_SECONDS_TO_STOP)
            # A job that this cuts short has saved nothing, and runs again after the next start.
            with suppress(ProcessLookupError):
                os.killpg(worker.pid, signal.SIGKILL)

"""Celery workers as child processes. They run only while there is work, and a little longer."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress

from django import db
from django.conf import settings

from kcportal.common.heartbeats import repeating
from kcportal.jobs.broker import prepare_embedded_broker
from kcportal.jobs.models import Job, State
from kcportal.jobs.registry import Queue, kinds_in
from kcportal.jobs.sweeper import sweep, tidy

logger = logging.getLogger(__name__)

# One person's import occupies at most one of the quick queue's workers.
_MOST_WORKERS = {Queue.QUICK: 2, Queue.SLOW: 1}
_SECONDS_BETWEEN_LOOKS = 0.3
_IDLE_HEARTBEATS = 60
_SECONDS_TO_STOP = 3
_SECONDS_TO_TAKE_A_JOB = 30


def stop_on_signals() -> None:
    """Make the usual signals act as Ctrl-C does."""
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, signal.default_int_handler)


@contextmanager
def running_workers(queues: Collection[Queue]) -> Iterator[None]:
    """See to it that the jobs of these queues are done."""
    prepare_embedded_broker()
    with ExitStack() as stack:
        if queues:
            stop = threading.Event()
            keeper = threading.Thread(target=_keep_workers, args=(queues, stop))
            keeper.start()
            stack.callback(keeper.join)
            stack.callback(stop.set)
            stack.enter_context(repeating(lambda: sweep(queues)))
            stack.enter_context(repeating(tidy, heartbeats=12))
        yield


def _keep_workers(queues: Collection[Queue], stop: threading.Event) -> None:
    crews = [_Crew(queue) for queue in queues]
    while not stop.wait(_SECONDS_BETWEEN_LOOKS):
        try:
            jobs = list(Job.objects.unfinished().order_by().values_list("kind", "state"))
        except db.Error:  # the sweeper reports that
            db.connection.close()
            continue
        for crew in crews:
            crew.adjust_to(jobs)
    for crew in crews:
        crew.dismiss()


class _Crew:
    """The workers of one queue."""

    def __init__(self, queue: Queue) -> None:
        self._queue = queue
        self._kinds = set(kinds_in(queue))
        self._workers: list[subprocess.Popen[bytes]] = []
        self._last_needed = 0.0
        self._last_in_order = time.monotonic()  # when a job last ran, or none waited

    def adjust_to(self, unfinished: list[tuple[str, str]]) -> None:
        """Start or stop workers, given the kind and the state of each unfinished job."""
        for worker in [each for each in self._workers if each.poll() is not None]:
            logger.warning("A %s worker died.", self._queue)
            self._stop(worker)
        now = time.monotonic()
        states = [state for kind, state in unfinished if kind in self._kinds]
        if State.RUNNING in states or not states:
            self._last_in_order = now
        if now - self._last_in_order > _SECONDS_TO_TAKE_A_JOB:
            # A worker that has lost its broker in the middle of a message may never recover.
            logger.warning("The %s workers take no jobs, and are replaced.", self._queue)
            self.dismiss()
            self._last_in_order = now
        if states:
            self._last_needed = now
        if len(self._workers) < min(len(states), _MOST_WORKERS[self._queue]):
            self._start()
        if now - self._last_needed > _IDLE_HEARTBEATS * settings.JOB_HEARTBEAT_SECONDS:
            self.dismiss()

    def dismiss(self) -> None:
        for worker in list(self._workers):
            self._stop(worker)

    def _start(self) -> None:
        command = [sys.executable, "-m", "kcportal.server.worker", self._queue]
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
        try:
            # In a process group of its own, so that it can be stopped whole.
            worker = subprocess.Popen(
                command, stdin=subprocess.PIPE, env=environment, start_new_session=True
            )
        except OSError as error:
            logger.warning("No %s worker could be started: %s", self._queue, error)
        else:
            self._workers.append(worker)

    def _stop(self, worker: subprocess.Popen[bytes]) -> None:
        self._workers.remove(worker)
        worker.terminate()
        with suppress(subprocess.TimeoutExpired):
            worker.wait(_SECONDS_TO_STOP)
        # A job that this cuts short has saved nothing, and runs again.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(worker.pid, signal.SIGKILL)
        worker.communicate()

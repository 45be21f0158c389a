"""The worker's side: the one Celery task, and the sweeper beside it."""

import multiprocessing
from contextlib import ExitStack
from typing import Any

from celery.signals import celeryd_after_setup, worker_process_init, worker_shutdown
from django.db import close_old_connections

from kcportal.celery import app
from kcportal.common.heartbeats import repeating
from kcportal.jobs.execution import execute
from kcportal.jobs.sweeper import sweep, tidying

_background = ExitStack()


@app.task(name="run_job")
def run_job(job_id: int) -> None:
    close_old_connections()  # as before a request: the database may have been restarted
    execute(job_id)


@worker_process_init.connect
def allow_children(**_: object) -> None:
    """Let a worker's process start others.

    Training a large course uses several processes, which a daemon may not start.
    """
    multiprocessing.current_process().daemon = False


@celeryd_after_setup.connect
def start_sweeping(instance: Any, **_: object) -> None:
    queues = list(instance.app.amqp.queues.consume_from)
    _background.enter_context(repeating(lambda: sweep(queues)))
    _background.enter_context(repeating(lambda: tidying.send_robust(None), heartbeats=12))


@worker_shutdown.connect
def stop_sweeping(**_: object) -> None:
    _background.close()

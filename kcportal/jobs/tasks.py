"""The worker's side: the one Celery task, and the sweeper beside it."""

from contextlib import ExitStack

from celery.signals import worker_init, worker_shutdown

from kcportal.celery import app
from kcportal.jobs.execution import execute, repeating
from kcportal.jobs.sweeper import sweep, tidying

_background = ExitStack()


@app.task(name="run_job")
def run_job(job_id: int) -> None:
    execute(job_id)


@worker_init.connect
def start_sweeping(**_: object) -> None:
    _background.enter_context(repeating(sweep))
    _background.enter_context(repeating(lambda: tidying.send_robust(None), heartbeats=12))


@worker_shutdown.connect
def stop_sweeping(**_: object) -> None:
    _background.close()

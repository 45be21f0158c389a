"""One Celery worker, as `serve` and `work` start it: python -m kcportal.server.worker QUEUE

It runs one job at a time, in its own process.
"""

import os
import signal
import sys
import threading

from django.conf import settings
from django.db import close_old_connections

from kcportal.celery import app
from kcportal.cli import collect_garbage_less_often


@app.task(name="run_job")
def run_job(job_id: int) -> None:
    from kcportal.jobs.execution import execute  # once Celery has set Django up

    close_old_connections()  # as before a request: the database may have been restarted
    signal.alarm(settings.JOB_LIMIT_SECONDS)  # which ends the process
    try:
        execute(job_id)
    finally:
        signal.alarm(0)


def _end_with_the_parent() -> None:
    """Standard input is a pipe that only the parent holds, so it closes however that ends."""
    os.read(sys.stdin.fileno(), 1)
    os.killpg(os.getpid(), signal.SIGKILL)


def main(queue: str) -> None:
    collect_garbage_less_often()
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # they would load every page
    options = [
        *("--queues", queue, "--hostname", f"{queue}{os.getpid()}@%h", "--pool", "solo"),
        *("--loglevel", "warning", "--without-gossip", "--without-mingle", "--without-heartbeat"),
    ]
    app.worker_main(["--quiet", "worker", "--concurrency", "1", *options])


if __name__ == "__main__":
    main(sys.argv[1])

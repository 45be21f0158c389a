"""Telling the workers of a job. If that fails, its row remains and the sweeper tries again."""

import logging
import sqlite3
import time
from contextlib import closing

from django.conf import settings

from kcportal.jobs.models import Job
from kcportal.jobs.registry import Queue

logger = logging.getLogger(__name__)

_IMPATIENT = {"socket_timeout": 0.7, "socket_connect_timeout": 0.7, "max_retries": 0}
# After a failure, so that a request with several jobs waits for a silent broker only once.
_SECONDS_TO_LEAVE_IT = 3
_failed_at = -float("inf")


def publish(job: Job, queue: Queue) -> None:
    from kcportal.celery import app  # slow to load, and most commands queue nothing

    global _failed_at
    if time.monotonic() - _failed_at < _SECONDS_TO_LEAVE_IT:
        return
    options = _IMPATIENT if settings.REDIS_URL else {}
    try:
        with app.connection_for_write(transport_options=options) as connection:
            app.send_task("run_job", [job.pk], queue=queue.value, connection=connection)
    except Exception as error:  # each transport fails in its own way
        _failed_at = time.monotonic()
        logger.warning("The broker did not take %s, so it will be sent again: %s", job, error)


def prepare_embedded_broker() -> None:
    """Create the embedded broker's tables, for which workers that start together would race."""
    import kombu

    from kcportal.celery import app

    if not settings.REDIS_URL:
        with app.connection_for_write() as connection:
            for queue in Queue:
                kombu.Queue(queue.value, channel=connection.default_channel).declare()


def prune_embedded_broker() -> None:
    """Delete the delivered messages, which the embedded broker's transport only hides."""
    if not settings.REDIS_URL:
        with closing(sqlite3.connect(settings.EMBEDDED_BROKER)) as broker, broker:
            broker.execute("DELETE FROM kombu_message WHERE NOT visible")

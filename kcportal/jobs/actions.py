"""Starting and stopping jobs."""

import logging
from functools import partial
from typing import Any

from django.db import transaction
from django.utils import timezone

from kcportal.accounts.models import User
from kcportal.celery import app
from kcportal.common.errors import Refused
from kcportal.courses.models import Course
from kcportal.jobs.models import Job, JobQuerySet, State
from kcportal.jobs.registry import KINDS, JobKind
from kcportal.jobs.runs import logged

logger = logging.getLogger(__name__)

MAX_QUEUED_PER_USER = 20


@transaction.atomic
def enqueue(kind: JobKind, course: Course, user: User | None = None, **arguments: Any) -> Job:
    """Queue the job, unless the very same one is already waiting."""
    course.lock()
    waiting = course.jobs.filter(kind=kind.name, state=State.QUEUED)
    if twin := next((job for job in waiting if job.arguments == arguments), None):
        return twin
    if user and user.jobs.filter(state=State.QUEUED).count() >= MAX_QUEUED_PER_USER:
        raise Refused(
            f"You have {MAX_QUEUED_PER_USER} jobs waiting. Let some of them finish first."
        )
    job = course.jobs.create(kind=kind.name, arguments=arguments, started_by=user)
    transaction.on_commit(partial(publish, job))
    return job


@transaction.atomic
def enqueue_once(kind: JobKind, course: Course, user: User | None = None, **arguments: Any) -> Job:
    """For a button: a double click starts one job, even if a worker is quick to take it."""
    course.lock()
    twins = (job for job in jobs_of(kind, course).unfinished() if job.arguments == arguments)
    return next(twins, None) or enqueue(kind, course, user, **arguments)


def jobs_of(kind: JobKind, course: Course) -> JobQuerySet:
    """The latest first."""
    return Job.objects.filter(course=course, kind=kind.name)


def publish(job: Job) -> None:
    try:
        app.send_task("run_job", [job.pk], queue=KINDS[job.kind].queue.value)
    except Exception as error:  # each transport fails in its own way
        logger.warning("The broker did not take %s, so it will be sent again: %s", job, error)


def cancel(jobs: JobQuerySet, reason: str) -> None:
    """A running job stops at its next report, and saves nothing."""
    jobs.unfinished().update(
        state=State.CANCELLED, outcome=reason, finished_at=timezone.now(), log=logged(reason)
    )

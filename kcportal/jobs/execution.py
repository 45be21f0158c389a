"""Claiming a job, keeping it alive and recording how it ended."""

import logging

from django.db import close_old_connections, transaction
from django.db.models import F
from django.utils import timezone

from kcportal.accounts.models import User
from kcportal.common.database_errors import DATABASE_OUTAGES
from kcportal.common.errors import Refused
from kcportal.common.heartbeats import repeating
from kcportal.courses.models import Course
from kcportal.jobs.broker import publish
from kcportal.jobs.models import Job, JobQuerySet, State
from kcportal.jobs.registry import Arguments, JobKind, Queue, all_kinds, kinds_in
from kcportal.jobs.runs import Run, Superseded, logged
from recommender.model import Progress

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3


def execute(job_id: int) -> None:
    """Run a queued job. Safe to call twice: only the first caller gets the job."""
    if job := _claim(job_id):
        _attempt(Run(job), all_kinds()[job.kind])
        if following := _same_persons(job).filter(state=State.QUEUED).last():
            publish(following, Queue.QUICK)


def execute_here(
    kind: JobKind[Arguments],
    course: Course,
    watch: Progress,
    *unnamed: Arguments.args,
    **arguments: Arguments.kwargs,
) -> Job:
    """Run a job in this process. It has one attempt: no worker takes over if this one dies."""
    with transaction.atomic():
        job = course.jobs.create(kind=kind.name, arguments=arguments, attempts=MAX_ATTEMPTS - 1)
        _claim(job.pk)
    job.refresh_from_db()
    run = Run(job, watch)
    try:
        _attempt(run, kind)
    except KeyboardInterrupt:
        run.end(State.CANCELLED, "Interrupted from the command line.")
    finished = Job.objects.filter(pk=job.pk).first()
    if not finished or finished.state != State.DONE:
        raise Refused(finished.outcome if finished else "The course was deleted meanwhile.")
    return finished


def _claim(job_id: int) -> Job | None:
    now = timezone.now()
    with transaction.atomic():
        waiting = Job.objects.filter(pk=job_id, state=State.QUEUED)
        if not (job := waiting.first()) or not _has_its_turn(job):
            return None
        claimed = waiting.update(
            state=State.RUNNING, attempts=F("attempts") + 1, started_at=now, heartbeat_at=now
        )
        return Job.objects.select_related("course").get(pk=job_id) if claimed else None


def _has_its_turn(job: Job) -> bool:
    """Whether a job may start now.

    A person's quick jobs run one at a time, which leaves a process for everyone else.
    """
    if not job.started_by_id or all_kinds()[job.kind].queue != Queue.QUICK:
        return True
    User.objects.select_for_update(no_key=True).get(pk=job.started_by_id)
    return not _same_persons(job).filter(state=State.RUNNING).exists()


def _same_persons(job: Job) -> JobQuerySet:
    """The quick jobs of whoever started this one."""
    return Job.objects.filter(started_by=job.started_by_id or 0, kind__in=kinds_in(Queue.QUICK))


def _attempt(run: Run, kind: JobKind[...]) -> None:
    try:
        with repeating(lambda: run.row.update(heartbeat_at=timezone.now())):
            kind.work(run, **run.job.arguments)
    except Superseded:
        return
    except Refused as error:
        run.end(State.FAILED, str(error))
    except Exception as error:
        logger.exception("%s crashed", run.job)
        if isinstance(error, DATABASE_OUTAGES):
            close_old_connections()
        retry_or_fail(run, f"It crashed with {type(error).__name__}: {error}")


def retry_or_fail(run: Run, cause: str) -> None:
    if run.job.attempts >= MAX_ATTEMPTS:
        run.end(State.FAILED, f"Gave up. {cause}")
    else:
        run.row.update(state=State.QUEUED, stage="", progress=0, log=logged(cause))

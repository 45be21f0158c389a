"""Starting and stopping jobs."""

from functools import partial

from django.db import transaction
from django.utils import timezone

from kcportal.accounts.models import User
from kcportal.common.errors import Refused
from kcportal.courses.access import may
from kcportal.courses.models import Course
from kcportal.courses.permissions import Permission
from kcportal.jobs.broker import publish
from kcportal.jobs.models import Job, JobQuerySet, State
from kcportal.jobs.registry import Arguments, JobKind, all_kinds
from kcportal.jobs.runs import logged

MAX_QUEUED_PER_USER = 20
MAX_QUEUED_PER_ADMIN = 1_000  # who may retrain every course at once


@transaction.atomic
def enqueue(
    kind: JobKind[Arguments],
    course: Course,
    user: User | None,
    *unnamed: Arguments.args,
    **arguments: Arguments.kwargs,
) -> Job:
    """Queue the job, unless the very same one is already waiting."""
    course.lock()
    waiting = course.jobs.filter(kind=kind.name, state=State.QUEUED)
    if twin := next((job for job in waiting if job.arguments == arguments), None):
        return twin
    most = MAX_QUEUED_PER_ADMIN if user and user.is_superuser else MAX_QUEUED_PER_USER
    if user and user.jobs.filter(state=State.QUEUED).count() >= most:
        raise Refused(f"You have {most:,} jobs waiting. Let some of them finish first.")
    job = course.jobs.create(kind=kind.name, arguments=arguments, started_by=user)
    transaction.on_commit(partial(publish, job, kind.queue))
    return job


@transaction.atomic
def enqueue_once(
    kind: JobKind[Arguments],
    course: Course,
    user: User | None,
    *unnamed: Arguments.args,
    **arguments: Arguments.kwargs,
) -> Job:
    """Queue the job, unless it is waiting or running: a double click then starts only one."""
    course.lock()
    twins = (job for job in jobs_of(kind, course).unfinished() if job.arguments == arguments)
    return next(twins, None) or enqueue(kind, course, user, *unnamed, **arguments)


def jobs_of(kind: JobKind[...], course: Course) -> JobQuerySet:
    """The course's jobs of this kind, the latest first."""
    return Job.objects.filter(course=course, kind=kind.name)


def jobs_visible_to(user: User, course: Course) -> JobQuerySet:
    jobs = Job.objects.filter(course=course)
    if may(user, Permission.USE_SUBMISSIONS, course):
        return jobs
    kinds = all_kinds().values()
    return jobs.filter(kind__in=[kind.name for kind in kinds if not kind.is_confidential])


def cancel(jobs: JobQuerySet, reason: str) -> None:
    """Cancel jobs. A running job stops at its next report, and saves nothing."""
    jobs.unfinished().update(
        state=State.CANCELLED, outcome=reason, finished_at=timezone.now(), log=logged(reason)
    )


def retry(job: Job, user: User) -> Job:
    if not job.can_be_retried:
        raise Refused("Only a job that failed or was cancelled can be tried again.")
    return enqueue_once(all_kinds()[job.kind], job.course, user, **job.arguments)

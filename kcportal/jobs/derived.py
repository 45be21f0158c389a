"""Results that follow what they were computed from.

Each stores its basis: a digest of all that it depends on. Whoever finds another basis queues the
job again, and says meanwhile that the result is catching up.
"""

from hashlib import sha256

from django.db import transaction

from kcportal.courses.models import Course
from kcportal.jobs.actions import enqueue, jobs_of
from kcportal.jobs.models import Job, State
from kcportal.jobs.registry import Arguments, JobKind


def basis_of(*facts: object) -> str:
    """A digest of a result's inputs, among which is the version of the code that makes it."""
    return sha256(repr(facts).encode()).hexdigest()


def catch_up(
    kind: JobKind[Arguments],
    course: Course,
    basis: str,
    *unnamed: Arguments.args,
    **arguments: Arguments.kwargs,
) -> Job:
    """The job that brings a result up to date. One that failed on this basis is not repeated."""

    def under_way_or_failed() -> Job | None:
        same = {f"arguments__{name}": value for name, value in arguments.items()}
        jobs = jobs_of(kind, course).filter(**same)
        failed = jobs.filter(basis=basis, state__in=[State.FAILED, State.CANCELLED])
        return jobs.unfinished().first() or failed.first()

    if job := under_way_or_failed():
        return job
    with transaction.atomic():
        course.lock()
        if job := under_way_or_failed():
            return job
        job = enqueue(kind, course, None, *unnamed, **arguments)
        job.basis = basis
        job.save(update_fields=["basis"])
        return job

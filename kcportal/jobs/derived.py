"""Results that follow what they were computed from.

Each stores its basis: a digest of all that it depends on. Whoever finds another basis queues the
job again, and says meanwhile that the result is catching up.
"""

from hashlib import sha256
from typing import Any

from django.db import transaction

from kcportal.courses.models import Course
from kcportal.jobs.actions import enqueue, jobs_of
from kcportal.jobs.models import Job, State
from kcportal.jobs.registry import JobKind
from recommender.extractor import extractor_version


def basis_of(*facts: object) -> str:
    """A digest of a result's inputs.

    The extractor is always among them: every result starts from code.
    """
    return sha256(repr((extractor_version(), facts)).encode()).hexdigest()


def catch_up(kind: JobKind, course: Course, basis: str, **arguments: Any) -> Job:
    """The job that brings a result up to date. One that failed on this basis is not repeated."""

    def under_way_or_failed() -> Job | None:
        same = {f"arguments__{name}": value for name, value in arguments.items()}
        jobs = jobs_of(kind, course).filter(**same)
        failed = jobs.filter(arguments__basis=basis, state__in=[State.FAILED, State.CANCELLED])
        return jobs.unfinished().first() or failed.first()

    if job := under_way_or_failed():
        return job
    with transaction.atomic():
        course.lock()
        return under_way_or_failed() or enqueue(kind, course, basis=basis, **arguments)

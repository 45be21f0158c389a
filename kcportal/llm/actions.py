"""Starting the jobs that ask a language model."""

from django.db import transaction

from kcportal.accounts.models import User
from kcportal.common.errors import Refused
from kcportal.courses.models import Course
from kcportal.jobs.actions import enqueue, enqueue_once, jobs_of
from kcportal.jobs.models import Job
from kcportal.jobs.registry import JobKind
from kcportal.llm.consent import endpoint, is_switched_on
from kcportal.llm.jobs import try_endpoint


@transaction.atomic
def start(kind: JobKind, course: Course, user: User | None) -> Job:
    """Start a job that works in shifts, unless any shift of it is under way."""
    if not is_switched_on(course):
        raise Refused("The language model is switched off for this course.")
    course.lock()
    return jobs_of(kind, course).unfinished().first() or enqueue(kind, course, user)


def request_test(course: Course, user: User) -> Job:
    if not endpoint():
        raise Refused("An admin has yet to set up a language model.")
    return enqueue_once(try_endpoint, course, user)

"""Starting the jobs that ask a language model."""

from django.db import transaction

from kcportal.accounts.models import User
from kcportal.common.edits import Edit
from kcportal.common.errors import Conflict, Refused
from kcportal.courses.models import Course
from kcportal.history.models import Change
from kcportal.jobs.actions import enqueue, enqueue_once, jobs_of
from kcportal.jobs.models import Job
from kcportal.jobs.registry import JobKind
from kcportal.llm.consent import endpoint, is_switched_on
from kcportal.llm.jobs import suggest_name, try_endpoint
from kcportal.recommendations.kcs import edit_kc


@transaction.atomic
def start(kind: JobKind[...], course: Course, user: User | None) -> Job:
    """Start a job that works in shifts, unless any shift of it is under way."""
    if not is_switched_on(course):
        raise Refused("The language model is switched off for this course.")
    course.lock()
    return jobs_of(kind, course).unfinished().first() or enqueue(kind, course, user)


def request_test(course: Course, user: User) -> Job:
    if not endpoint():
        raise Refused("An admin has yet to set up a language model.")
    return enqueue_once(try_endpoint, course, user)


def request_name(course: Course, user: User, key: str) -> Job:
    if not is_switched_on(course):
        raise Refused("The language model is switched off for this course.")
    return enqueue_once(suggest_name, course, user, key=key)


@transaction.atomic
def accept_name(course: Course, user: User, key: str, seen: str) -> Change:
    """Give a KC the name and description that were suggested. `seen` is the name as shown."""
    texts = course.kc_suggestions.filter(key=key, name=seen).values("name", "description")
    if not texts:
        raise Conflict("That suggestion has been replaced or discarded.")
    change = edit_kc(course, user, key, Edit(texts[0]))
    discard_name(course, key)
    return change


def discard_name(course: Course, key: str) -> None:
    course.kc_suggestions.filter(key=key).delete()

"""Writes to courses and topics."""

from collections.abc import Iterable
from itertools import count

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Max
from django.utils.text import slugify

from kcportal.accounts.models import User
from kcportal.common.edits import Edit
from kcportal.common.errors import Conflict, Refused
from kcportal.common.text import folded
from kcportal.courses.access import may_create_courses
from kcportal.courses.members import add_member
from kcportal.courses.models import Course, Role, Topic
from kcportal.courses.signals import course_deleted
from kcportal.courses.staging import hide, purge_if_small

_SET_AT_CREATION = ("owner", "slug", "title", "purge_at")


def slug_for(title: str) -> str:
    return slugify(title)[:70].strip("-") or "course"


def require_right_to_create(user: User) -> None:
    if not may_create_courses(user):
        raise PermissionDenied("Your account may not create courses. An admin can allow that.")


@transaction.atomic
def create_course(
    title: str, instructor: User | None = None, staged: Course | None = None
) -> Course:
    """Create an empty course, or make a course of what a staging area holds."""
    if instructor:
        require_right_to_create(instructor)
    stem = slug_for(title)
    slugs = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    slug = next(slug for slug in slugs if not Course.objects.filter(slug=slug).exists())
    if staged:
        staged.lock()
    course = staged or Course()
    course.owner = None
    course.slug = slug
    course.title = title
    course.purge_at = None
    course.save(update_fields=_SET_AT_CREATION if staged else None)
    if instructor:
        add_member(course, instructor, Role.INSTRUCTOR, instructor)
    return course


@transaction.atomic
def change_course(course: Course, edit: Edit, actor: User) -> None:
    """Change a course's title, or whether it is shared as a library."""
    course.lock()
    course.refresh_from_db()
    edit.check(course, course)
    if edit.changes.get("is_shared", course.is_shared) != course.is_shared:
        verb = "Stopped sharing" if course.is_shared else "Shared"
        summary = f"{verb} “{course}” with everyone who teaches"
        course.rights_changes.create(actor=actor, user=actor, summary=summary)
    for field, value in edit.changes.items():
        setattr(course, field, value)
    course.save(update_fields=list(edit.changes))


def delete_course(course: Course) -> None:
    """Delete a course.

    It is out of everyone's reach at once. A worker clears away the rows of a large one.
    """
    with transaction.atomic():
        course.lock()
        course.memberships.all().delete()
        course.invitations.all().delete()
        course.rights_changes.update(course=None)
        answers = course_deleted.send(Course, course=course)
        hide(course)
    purge_if_small(course, course.activities.count() + sum(int(rows or 0) for _, rows in answers))


@transaction.atomic
def topics_named(course: Course, names: Iterable[str]) -> dict[str, Topic]:
    """Find each topic whatever its letter case. New ones follow the rest, in the order given."""
    course.lock()
    known = {folded(topic.name): topic for topic in course.topics.all()}
    positions = count(course.topics.aggregate(last=Max("position", default=0))["last"] + 1)
    found = {}
    for name in filter(None, names):
        if folded(name) not in known:
            course.lock()
            known[folded(name)] = course.topics.create(name=name, position=next(positions))
        found[name] = known[folded(name)]
    return found


@transaction.atomic
def rename_topic(course: Course, pk: int, edit: Edit) -> None:
    course.lock()
    topic = _current(course, pk)
    edit.check(topic, topic)
    topic.name = edit.changes.get("name", topic.name)
    if any(folded(other.name) == folded(topic.name) for other in course.topics.exclude(pk=pk)):
        raise Refused(f"There is already a topic called “{topic}”.")
    topic.save(update_fields=["name"])


@transaction.atomic
def move_topic(course: Course, pk: int, before: int | None) -> None:
    """Move a topic to just before another, or to the end. Doing that twice changes nothing more."""
    course.lock()
    topic = _current(course, pk)
    topics = list(course.topics.exclude(pk=pk))
    if before != pk:
        topics.insert(topics.index(_current(course, before)) if before else len(topics), topic)
        for position, each in enumerate(topics, 1):
            each.position = position
        Topic.objects.bulk_update(topics, ["position"])


def _current(course: Course, pk: int) -> Topic:
    if not (topic := course.topics.filter(pk=pk).first()):
        raise Conflict("That topic has just been deleted.")
    return topic

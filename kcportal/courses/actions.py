"""Writes to courses and topics."""

from collections.abc import Iterable, Sequence
from itertools import count

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Max
from django.utils.text import slugify

from kcportal.accounts.models import User
from kcportal.common.errors import Refused
from kcportal.courses.access import may_create_courses
from kcportal.courses.activities import change_activities
from kcportal.courses.models import Course, Role, Topic


def slug_for(title: str) -> str:
    return slugify(title)[:70].strip("-") or "course"


@transaction.atomic
def create_course(title: str, instructor: User | None = None) -> Course:
    if instructor and not may_create_courses(instructor):
        raise PermissionDenied("Only instructors can create a course.")
    stem = slug_for(title)
    slugs = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    slug = next(slug for slug in slugs if not Course.objects.filter(slug=slug).exists())
    course = Course.objects.create(slug=slug, title=title)
    if instructor:
        course.memberships.create(user=instructor, role=Role.INSTRUCTOR)
    return course


def rename_course(course: Course, title: str) -> None:
    course.title = title
    course.save(update_fields=["title"])


@transaction.atomic
def delete_course(course: Course) -> None:
    course.lock()
    course.delete()


@transaction.atomic
def topics_named(course: Course, names: Iterable[str]) -> dict[str, Topic]:
    """Find each topic whatever its letter case. New ones follow the rest, in the order given."""
    course.lock()
    known = {topic.name.casefold(): topic for topic in course.topics.all()}
    positions = count(course.topics.aggregate(last=Max("position", default=0))["last"] + 1)
    found = {}
    for name in filter(None, names):
        if name.casefold() not in known:
            known[name.casefold()] = course.topics.create(name=name, position=next(positions))
        found[name] = known[name.casefold()]
    return found


def rename_topic(topic: Topic, name: str) -> None:
    others = topic.course.topics.exclude(pk=topic.pk)
    if any(other.name.casefold() == name.casefold() for other in others):
        raise Refused(f"There is already a topic called “{name}”.")
    topic.name = name
    topic.save(update_fields=["name"])


@transaction.atomic
def move_topic(topic: Topic, steps: int) -> None:
    topic.course.lock()
    order = list(topic.course.topics.values_list("pk", flat=True))
    at = order.index(topic.pk)
    order.insert(max(at + steps, 0), order.pop(at))
    order_topics(topic.course, order)


@transaction.atomic
def order_topics(course: Course, order: Sequence[int]) -> None:
    """Those that `order` leaves out follow the rest."""
    course.lock()
    place = {pk: at for at, pk in enumerate(order)}
    topics = sorted(course.topics.all(), key=lambda topic: place.get(topic.pk, len(order)))
    for position, each in enumerate(topics, 1):
        each.position = position
    Topic.objects.bulk_update(topics, ["position"])


@transaction.atomic
def delete_topic(topic: Topic) -> None:
    change_activities(topic.course, topic.activities.all(), topic=None)
    topic.delete()

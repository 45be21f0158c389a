"""Copies: of a course for the next term, and of an activity from another course."""

from collections.abc import Iterable, Mapping
from copy import copy
from typing import TypeVar

from django.db import models, transaction
from django.utils import timezone

from kcportal.accounts.models import User
from kcportal.bundles.models import Placement
from kcportal.common.errors import Conflict, Refused
from kcportal.courses.access import other_courses
from kcportal.courses.actions import create_course
from kcportal.courses.activities import save_activity
from kcportal.courses.markings import Markings
from kcportal.courses.models import Activity, Course, Topic
from kcportal.exchange.models import Habits, Origin
from kcportal.history.models import Change
from kcportal.history.recording import recording
from kcportal.training.actions import request_training

_COPIED_FIELDS = ("title", "kind", "language", "statement", "code", "starter", "url")

Row = TypeVar("Row", bound=models.Model)
Numbers = Mapping[int, int]  # an original's number -> its copy's


@transaction.atomic
def copy_course(original: Course, title: str, user: User) -> Course:
    original.lock()
    course = create_course(title, user)
    moved = {original.pk: course.pk}
    topics = _copy(original.topics.all(), course_id=moved)
    activities = _copy(original.activities.all(), course_id=moved, topic_id=topics)
    bundles = _copy(original.bundles.all(), course_id=moved)
    _copy(
        Placement.objects.filter(bundle__course=original), activity_id=activities, bundle_id=bundles
    )
    _copy(Origin.objects.filter(activity__in=original.activities.all()), activity_id=activities)
    _copy(Habits.objects.filter(course=original), course_id=moved)
    _copy(original.skill_edits.all(), course_id=moved)
    examples = original.kc_examples.filter(activity__is_deleted=False)
    _copy(examples, course_id=moved, activity_id=activities)
    _copy(original.rejections.all(), course_id=moved, first_id=activities, second_id=activities)
    _copy(original.decisions.all(), course_id=moved, first_id=activities, second_id=activities)
    if len(activities) > 1:
        # Edits of discovered KCs need those KCs, under the same keys.
        request_training(course, user, heir_of=original.pk)
    return course


def copy_activity(
    course: Course, user: User, original_pk: int, topic: Topic | None
) -> tuple[Activity, Change]:
    """With a note of where it came from. Undoing the step deletes it."""
    within_reach = Activity.objects.filter(course__in=other_courses(user, course))
    if not (original := within_reach.filter(pk=original_pk).first()):
        raise Conflict("That activity is no longer in a course that you may read.")
    with recording(course, user) as step:
        if twin := course.activities.filter(fingerprint=original.fingerprint or "-").first():
            raise Refused(f"This course has that program already, as “{twin}”.")
        fields = {name: getattr(original, name) for name in _COPIED_FIELDS}
        activity = Activity(course=course, topic=topic, **fields)
        source = f"Copied from “{original.course}” by {user} on {timezone.localdate():%d %B %Y}."
        activity.provenance = f"{source} {original.provenance}".strip()
        save_activity(activity, Markings.of(original))
        step.created("deleted", [activity.pk], before=True)
        step.change.summary = f"Copied “{activity}” from “{original.course}”"
    return activity, step.change


def _copy(rows: Iterable[Row], **links: Numbers) -> Numbers:
    """The copies keep their order, and point at the copies of what the originals point at."""
    originals = list(rows)
    copies = [copy(row) for row in originals]
    for row in copies:
        row.pk = None
        for field, numbers in links.items():
            setattr(row, field, numbers.get(getattr(row, field)))
    if copies:
        type(copies[0])._default_manager.bulk_create(copies, 500)
    return {original.pk: row.pk for original, row in zip(originals, copies, strict=True)}

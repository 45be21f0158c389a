"""Copies: of a course for the next term, and of an activity from another course."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from django.db import models, transaction
from django.utils import timezone

from kcportal.accounts.models import User
from kcportal.bundles.models import Placement
from kcportal.common.batches import create_in_batches, read_snapshot
from kcportal.common.errors import Conflict, Refused
from kcportal.courses.access import other_courses
from kcportal.courses.actions import create_course
from kcportal.courses.activities import save_activity
from kcportal.courses.markings import Markings
from kcportal.courses.models import Activity, Course, StandIn, Topic
from kcportal.courses.pictures import borrow, lacking
from kcportal.courses.staging import staging_area
from kcportal.courses.stand_ins import withdraw
from kcportal.exchange.models import Habits, Origin
from kcportal.history.models import Change
from kcportal.history.recording import recording
from kcportal.training.actions import request_training
from recommender.model import Progress, no_progress

_COPIED_FIELDS = "title kind language section statement code starter url hold blocks output".split()

Numbers = dict[object, dict[int, int]]  # by model: an original's number -> its copy's


def copy_course(
    original: Course,
    title: str,
    user: User,
    progress: Progress = no_progress,
    conclude: Callable[[Course], None] | None = None,
) -> Course:
    """Copy a course with its curation.

    The copy appears whole or not at all. `conclude` runs in the transaction in which it does.
    """
    progress("Reading the course", 0)
    with read_snapshot():
        tables = [list(rows) for rows in _tables_of(original)]
    with staging_area(original) as area:
        numbers: Numbers = defaultdict(dict, {Course: {original.pk: area.pk}})
        for done, rows in enumerate(tables):
            progress("Copying", done / len(tables))
            _copy(rows, numbers)
        with transaction.atomic():
            course = create_course(title, user, staged=area)
            # The class stays behind, and so does its code.
            withdraw(
                course, Activity.with_deleted.filter(course=course, stand_in_source=StandIn.CLASS)
            )
            course.choices.update(complaints_seen=0)  # the new class has not answered yet
            if course.activities.count() > 1:
                # Edits of discovered KCs need those KCs, under the same keys.
                request_training(course, user, heir_of=original.pk)
            if conclude:
                conclude(course)
    return course


def _tables_of(course: Course) -> list[models.QuerySet[Any]]:
    """The rows to copy, each table after those that it points at."""
    return [
        course.topics.all(),
        Activity.with_deleted.filter(course=course),  # so that an import does not bring those back
        course.bundles.all(),
        Placement.objects.filter(bundle__course=course),
        Origin.objects.filter(activity__course=course),
        Habits.objects.filter(course=course),
        course.kc_edits.all(),
        course.kc_examples.filter(activity__is_deleted=False),
        course.rejections.all(),
        course.decisions.all(),
        course.choices.final(),
        course.confirmations.all(),
        course.pictures.all(),
    ]


def copy_activity(
    course: Course, user: User, original_pk: int, topic: Topic | None
) -> tuple[Activity, Change]:
    """Copy in an activity, with a note of where it came from. Undoing the step deletes it."""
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
        borrow(course, lacking(course, [activity.statement]))
        step.created("deleted", [activity.pk], before=True)
        step.change.summary = f"Copied “{activity}” from “{original.course}”"
    return activity, step.change


def _copy(rows: list[models.Model], numbers: Numbers) -> None:
    """Insert copies of rows.

    The copies keep their order, and point at the copies of what the originals point at.
    """
    if not rows:
        return
    model = type(rows[0])
    originals = [row.pk for row in rows]
    links = [field for field in model._meta.fields if field.related_model in numbers]
    for row in rows:
        row.pk = None
        for link in links:
            setattr(row, link.attname, numbers[link.related_model].get(getattr(row, link.attname)))
    create_in_batches(rows)
    numbers[model] = {original: row.pk for original, row in zip(originals, rows, strict=True)}

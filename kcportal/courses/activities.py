"""Writes to activities. Each raises the revision and announces the change."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.crypto import get_random_string
from django.utils.text import slugify

from kcportal.common.errors import Conflict, Refused
from kcportal.courses.models import Activity, Course
from kcportal.courses.signals import activities_changed
from recommender.syntax import UnreadableCode, error_line, likely_language
from recommender.syntax.source import unify_line_ends


def check_code(code: str, language: str) -> int | None:
    """Refuse code that cannot be taken in. A syntax error is no reason: its line is returned."""
    if not code.strip():
        raise Refused("There is no code.")
    try:
        return error_line(code, language)
    except UnreadableCode as error:
        raise Refused(str(error)) from error


def language_of(code: str) -> str:
    try:
        return likely_language(code)
    except UnreadableCode as error:
        raise Refused(str(error)) from error


def snippet_of(code: str, language: str = "") -> Activity:
    """Pasted code, as an activity that is never saved."""
    language = language or language_of(code)
    line = check_code(code, language)
    return Activity(code=unify_line_ends(code), language=language, error_line=line)


def save_activity(activity: Activity) -> None:
    """Add it, or save it over the revision that it was read at."""
    activity.code = unify_line_ends(activity.code)
    activity.error_line = check_code(activity.code, activity.language)
    activity.key = activity.key or f"{slugify(activity.title)[:60]}-{get_random_string(6).lower()}"
    with transaction.atomic():
        activity.course.touch()
        stored = activity.course.activities.filter(pk=activity.pk, revision=activity.revision)
        if activity.pk and not stored.exists():
            raise Conflict("Someone else changed this activity while you were editing it.")
        if activity.course.activities.filter(key=activity.key).exclude(pk=activity.pk).exists():
            raise Refused(f"Another activity has the id “{activity.key}”.")
        store_activities(activity.course, [activity])


@transaction.atomic
def store_activities(course: Course, activities: Sequence[Activity]) -> None:
    """Write new and changed activities whose code has been checked."""
    course.touch()
    now = timezone.now()
    for activity in activities:
        activity.updated_at = now
        if activity.pk:
            activity.revision += 1
            activity.save()
    Activity.objects.bulk_create([activity for activity in activities if not activity.pk], 500)
    activities_changed.send(Activity, course=course)


@transaction.atomic
def change_activities(course: Course, activities: QuerySet[Activity], **values: object) -> None:
    course.touch()
    activities.update(**values, revision=F("revision") + 1, updated_at=timezone.now())
    activities_changed.send(Activity, course=course)


@transaction.atomic
def delete_activity(activity: Activity) -> None:
    activity.course.touch()
    activity.delete()
    activities_changed.send(Activity, course=activity.course)

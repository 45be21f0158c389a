"""Writes to activities. Each raises the revision and announces the change."""

from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.crypto import get_random_string
from django.utils.text import slugify

from kcportal.common.errors import Conflict, Refused
from kcportal.courses.models import Activity, Course
from kcportal.courses.signals import activities_changed
from recommender.syntax import UnreadableCode, error_line, likely_language
from recommender.syntax.source import split_lines, unify_line_ends

_MAX_LINES_DIFFED = 1_000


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
    for name in ("code", "starter", "statement"):
        setattr(activity, name, unify_line_ends(getattr(activity, name)))
    activity.error_line = check_code(activity.code, activity.language)
    activity.key = activity.key or f"{slugify(activity.title)[:60]}-{get_random_string(6).lower()}"
    with transaction.atomic():
        activity.course.touch()
        stored = activity.course.activities.filter(pk=activity.pk, revision=activity.revision)
        if activity.pk:
            if not (old := stored.first()):
                raise Conflict("Someone else changed this activity while you were editing it.")
            carry_annotations(activity, old.code, activity.code)
        if activity.course.activities.filter(key=activity.key).exclude(pk=activity.pk).exists():
            raise Refused(f"Another activity has the id “{activity.key}”.")
        store_activities(activity.course, [activity])


def carry_annotations(activity: Activity, old: str, new: str) -> None:
    """Blanks and notes follow their lines through an edit. A rewritten blank stays a blank."""
    if not (activity.blanks or activity.notes):
        return
    moved: dict[int, range] = {}
    for a, a_end, b, b_end in _stretches(split_lines(old), split_lines(new)):
        for offset in range(a_end - a):
            line_for_line = range(b + offset + 1, b + offset + 2)
            moved[a + offset + 1] = (
                line_for_line if a_end - a == b_end - b else range(b + 1, b_end + 1)
            )
    stretches = {moved.get(blank, range(0)) for blank in activity.blanks}
    activity.blanks = sorted({line for stretch in stretches for line in stretch})
    notes = defaultdict(list)
    for line, note in activity.notes.items():
        for place in moved.get(int(line), range(0))[:1]:
            notes[str(place)].append(note)
    activity.notes = {line: "\n".join(each) for line, each in notes.items()}


def _stretches(old: list[str], new: list[str]) -> list[tuple[int, int, int, int]]:
    """Where each stretch of old lines went. A long program is one stretch, to save time."""
    if max(len(old), len(new)) > _MAX_LINES_DIFFED:
        return [(0, len(old), 0, len(new))]
    return [step[1:] for step in SequenceMatcher(None, old, new).get_opcodes()]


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

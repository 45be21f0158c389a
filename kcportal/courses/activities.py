"""Writes to activities. Each raises the revision and announces the change."""

from contextlib import suppress
from dataclasses import replace
from hashlib import sha256

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.crypto import get_random_string
from django.utils.text import slugify

from kcportal.common.errors import Conflict, Refused
from kcportal.common.text import listed
from kcportal.courses.for_students import gives_away
from kcportal.courses.markings import Markings, squeezed
from kcportal.courses.models import Activity, Course, Kind
from kcportal.courses.programs import check_code, language_of
from kcportal.courses.signals import activities_changed
from recommender.syntax import UnreadableCode, error_line
from recommender.syntax.source import unify_line_ends


def snippet_of(code: str, language: str = "") -> Activity:
    """Pasted code, as an activity that is never saved."""
    language = language or language_of(code)
    line = check_code(code, language)
    return Activity(code=unify_line_ends(code), language=language, error_line=line)


def save_activity(activity: Activity, markings: Markings | None = None) -> None:
    """Add it, or save it over the revision that it was read at. A challenge may lack its code.

    Its stored blanks and notes follow their lines, unless `markings` gives new ones.
    """
    for name in ("code", "starter", "statement"):
        setattr(activity, name, unify_line_ends(getattr(activity, name)))
    is_asked = activity.kind == Kind.CHALLENGE and (activity.statement + activity.starter).strip()
    if is_asked and not activity.code.strip():
        activity.code, activity.error_line = "", None
    else:
        activity.error_line = check_code(activity.code, activity.language)
    activity.key = activity.key or f"{slugify(activity.title)[:60]}-{get_random_string(6).lower()}"
    with transaction.atomic():
        activity.course.lock()
        stored = activity.course.activities.filter(pk=activity.pk, revision=activity.revision)
        if activity.pk:
            if not (old := stored.first()):
                raise Conflict("Someone else changed this activity while you were editing it.")
            markings = markings or carried_over(old, activity)
            if activity.output == old.output and squeezed(activity.code) != squeezed(old.code):
                activity.output = ""  # it is what the old code printed
        if markings:
            markings.put_on(activity)
        if activity.course.activities.filter(key=activity.key).exclude(pk=activity.pk).exists():
            raise Refused(f"Another activity has the id “{activity.key}”.")
        mark_as_written(activity)
        activity.save()
        activities_changed.send(Activity, course=activity.course)


def carried_over(old: Activity, new: Activity) -> Markings:
    """The old version's blanks and notes, on the new version's code."""
    markings = Markings.of(old).followed_into(new.code)
    # Starter code that was withheld for being the solution would now be a former solution.
    if old.code and gives_away(new.starter, old) and not gives_away(new.starter, new):
        return replace(markings, in_doubt=True)
    return markings


def fingerprint_of(text: str) -> str:
    return sha256(squeezed(text).encode(errors="replace")).hexdigest()[:32]


def mark_as_written(activity: Activity) -> None:
    """Set what follows from its fields, before it is saved."""
    activity.updated_at = timezone.now()
    activity.is_unsolved = not activity.code
    activity.fingerprint = fingerprint_of(activity.code or activity.statement + activity.starter)
    if activity.pk:
        activity.revision += 1


@transaction.atomic
def change_activities(course: Course, activities: QuerySet[Activity], **values: object) -> None:
    course.lock()
    if values.get("kind") == Kind.EXAMPLE and (
        unsolved := list(activities.filter(is_unsolved=True))
    ):
        raise Refused(f"An example needs code, and there is none in {listed(unsolved)}.")
    activities.update(**values, revision=F("revision") + 1, updated_at=timezone.now())
    activities_changed.send(Activity, course=course)


def recheck_code(course: Course) -> None:
    """Renew what another release derived from the code. That is no edit, and raises no revision."""
    for activity in list(course.activities.filter(is_unsolved=False)):
        with suppress(UnreadableCode):
            facts = {
                "error_line": error_line(activity.code, activity.language),
                "fingerprint": fingerprint_of(activity.code),
            }
            if any(getattr(activity, name) != value for name, value in facts.items()):
                unedited = course.activities.filter(pk=activity.pk, revision=activity.revision)
                unedited.update(**facts, updated_at=timezone.now())  # so that listings read it

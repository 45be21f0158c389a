"""Saving what was read: all of it, or none."""

from collections import Counter
from collections.abc import Sequence

from django.db import transaction

from kcportal.accounts.models import User
from kcportal.bundles.actions import place_by_name
from kcportal.courses.actions import topics_named
from kcportal.courses.activities import carry_annotations, check_code, store_activities
from kcportal.courses.models import Activity, Course, Topic
from kcportal.exchange.merging import Step, digest, plan
from kcportal.exchange.models import Origin, Status
from kcportal.exchange.records import Record


@transaction.atomic
def import_records(course: Course, records: Sequence[Record]) -> str:
    course.lock()
    return carry_out(course, plan(course, records), None)


def carry_out(course: Course, steps: Sequence[Step], user: User | None) -> str:
    """Call it in the transaction that made the plan. An open conflict keeps the portal's value."""
    counts = Counter(step.effect for step in steps)
    topics = topics_named(course, [step.taken.get("topic", "") for step in steps])
    activities = [_updated(course, step, topics) for step in steps]
    pairs = list(zip(steps, activities, strict=True))
    origins = [_origin(step, activity) for step, activity in pairs]
    store_activities(
        course, [activity for step, activity in pairs if step.taken.keys() - {"bundle"}]
    )
    Origin.objects.filter(activity__in=[s.activity for s in steps if s.activity]).delete()
    Origin.objects.bulk_create(origins, 500)
    place_by_name(course, user, {a.pk: s.taken["bundle"] for s, a in pairs if "bundle" in s.taken})
    return ", ".join(
        f"{counts[each]:,} {each}" for each in (Status.NEW, Status.CHANGED, Status.UNCHANGED)
    )


def _updated(course: Course, step: Step, topics: dict[str, Topic]) -> Activity:
    record = step.record
    activity = step.activity or Activity(course=course, key=record.key, title=record.key)
    if step.activity and "code" in step.taken:
        carry_annotations(activity, activity.code, step.taken["code"])
    for name, value in step.taken.items():
        if name != "bundle":
            setattr(activity, name, topics.get(value) if name == "topic" else value)
    if step.taken.keys() & {"code", "language"}:
        as_read = (activity.code, activity.language) == (
            record.values["code"],
            record.values["language"],
        )
        activity.error_line = (
            record.error_line if as_read else check_code(activity.code, activity.language)
        )
    return activity


def _origin(step: Step, activity: Activity) -> Origin:
    """An open conflict is not noted, so that it comes up again."""
    before = activity.origin.digests if hasattr(activity, "origin") else {}
    now = {
        n: digest(n, value) for n, value in step.record.values.items() if n not in step.conflicts
    }
    return Origin(activity=activity, file=step.record.file, digests=before | now)

"""Saving what was read: all of it, or none."""

from collections import Counter
from collections.abc import Sequence

from django.db import transaction

from kcportal.bundles.actions import place_by_name
from kcportal.courses.actions import topics_named
from kcportal.courses.activities import store_activities
from kcportal.courses.models import Activity, Course
from kcportal.exchange.records import Record


@transaction.atomic
def import_records(course: Course, records: Sequence[Record]) -> str:
    """Add and update by id, and say what happened."""
    topics = topics_named(course, [record.values.get("topic", "") for record in records])
    known = {activity.key: activity for activity in course.activities.select_related("topic")}
    counts, changed = Counter[str](), []
    for record in records:
        activity = known.setdefault(record.key, Activity(course=course, key=record.key))
        values = {name: value for name, value in record.values.items() if name != "bundle"}
        values["title"] = values.get("title") or activity.title or record.key
        if "topic" in values:
            values["topic"] = topics.get(values["topic"])
        if activity.pk and all(getattr(activity, name) == value for name, value in values.items()):
            counts["unchanged"] += 1
            continue
        counts["changed" if activity.pk else "new"] += 1
        for name, value in {**values, "error_line": record.error_line}.items():
            setattr(activity, name, value)
        changed.append(activity)
    store_activities(course, changed)
    place_by_name(
        course, None, {known[r.key].pk: b for r in records if (b := r.values.get("bundle"))}
    )
    return f"{counts['new']} new, {counts['changed']} changed, {counts['unchanged']} unchanged"

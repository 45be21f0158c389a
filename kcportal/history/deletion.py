"""Deleting activities and topics in a way that can be undone."""

from collections.abc import Collection

from django.dispatch import Signal

from kcportal.accounts.models import User
from kcportal.common.errors import Conflict
from kcportal.common.text import listed
from kcportal.courses.activities import change_activities
from kcportal.courses.models import Activity, Course, Topic
from kcportal.history.models import Change
from kcportal.history.recording import Step, recording

# Sent with `step` and `pks`, for apps to take the activities out of what holds them.
activities_leaving = Signal()
# Sent with `step` and `pks`, for apps to watch what would go with these topics.
topics_leaving = Signal()


def delete_activities(course: Course, user: User, pks: Collection[int]) -> Change:
    """Delete activities, in a way that can be undone.

    Their verdicts, pins and blocks go out of sight with them, and return with them.
    """
    with recording(course, user) as step:
        titles = dict(course.activities.filter(pk__in=pks).values_list("pk", "title"))
        if not titles:
            raise Conflict("That has been deleted already.")
        step.change.summary = f"Deleted {listed(list(titles.values()))}"
        mark_deleted(step, list(titles))
    return step.change


def mark_deleted(step: Step, pks: Collection[int]) -> None:
    step.watch("deleted", pks)
    step.watch("topic", pks)
    activities_leaving.send(Activity, step=step, pks=pks)
    activities = step.course.activities.filter(pk__in=pks)
    change_activities(step.course, activities, is_deleted=True, topic=None)


def bring_back(step: Step, pks: Collection[int]) -> None:
    activities = Activity.with_deleted.filter(course=step.course, pk__in=pks)
    if successor := step.course.activities.filter(key__in=activities.values("key")).first():
        raise Conflict(f"“{successor}” now has the id {successor.key}. Delete that one first.")
    change_activities(step.course, activities, is_deleted=False)


def remove_topics(step: Step, pks: Collection[int]) -> None:
    activities = step.course.activities.filter(topic__in=pks)
    step.watch("topic-entry", pks)
    step.watch("topic", activities.values_list("pk", flat=True))
    topics_leaving.send(Topic, step=step, pks=pks)
    change_activities(step.course, activities, topic=None)
    step.course.topics.filter(pk__in=pks).delete()

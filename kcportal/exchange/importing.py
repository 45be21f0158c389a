"""Saving what was read: all of it, or none."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from copy import copy

from django.db.models import F, Max
from django.utils import timezone

from kcportal.accounts.models import User
from kcportal.bundles.actions import place_by_name
from kcportal.common.batches import create_in_batches, prepared_update
from kcportal.common.text import folded
from kcportal.courses.actions import topics_named
from kcportal.courses.activities import carried_over, mark_as_written
from kcportal.courses.models import Activity, Course, Topic
from kcportal.courses.programs import check_code
from kcportal.courses.signals import activities_changed
from kcportal.courses.staging import Overtaken, staged_write
from kcportal.exchange.matching import digest, last_said
from kcportal.exchange.merging import Step, plan
from kcportal.exchange.models import Origin, Status
from kcportal.exchange.pictures import stage_pictures
from kcportal.exchange.records import Record
from kcportal.uploads.files import File

Conclusion = Callable[[str, Course], None]  # gets the summary and the staging area


def import_records(course: Course, records: Sequence[Record]) -> str:
    return carry_out(course, lambda: plan(course, records), None)


def carry_out(
    course: Course,
    make_plan: Callable[[], Sequence[Step]],
    user: User | None,
    conclude: Conclusion | None = None,
    files: Sequence[File] = (),
) -> str:
    """Plan an import and save it.

    An open conflict keeps the portal's value. `conclude` runs in the import's transaction.
    The `files` have the pictures.
    """

    def stage(area: Course) -> Callable[[], str]:
        seen = _Snapshot(course)
        steps = make_plan()
        stage_pictures(course, area, [step.record for step in steps], files)
        staged = _StagedImport(course, area, steps)

        def commit() -> str:
            if not seen.holds_for(steps, _Snapshot(course)):
                raise Overtaken
            return staged.commit(user, conclude)

        return commit

    return staged_write(course, stage)


class _Snapshot:
    """What a plan rests on."""

    def __init__(self, course: Course) -> None:
        self.topics = list(course.topics.values_list("pk", "name", "position"))
        columns = "pk", "key", "revision", "topic", "place", "placement__bundle__name"
        self.activities = {row[0]: row for row in course.activities.values_list(*columns)}
        self.keys = {pk: key for pk, key, *_ in self.activities.values()}

    def holds_for(self, steps: Sequence[Step], now: "_Snapshot") -> bool:
        """Whether a plan is still right. An edit of an activity that it leaves alone is no harm."""
        if (now.topics, now.keys) != (self.topics, self.keys):
            return False
        touched = (step.activity.pk for step in steps if step.activity)
        return all(now.activities.get(pk) == self.activities.get(pk) for pk in touched)


class _StagedImport:
    """An import that is ready to be committed.

    New topics and activities wait in the area, and changes to the others are held ready.
    """

    def __init__(self, course: Course, area: Course, steps: Sequence[Step]) -> None:
        self._course = course
        self._area = area
        self._counts = Counter(step.effect for step in steps)
        staged = self._stage_topics(steps)
        topics = {name: self._twins.get(topic.pk, topic) for name, topic in staged.items()}
        pairs = [(s, _updated(area, s, topics if s.activity else staged)) for s in steps]
        written = [activity for step, activity in pairs if step.taken.keys() - {"bundle"}]
        for activity in written:
            mark_as_written(activity)
        self._changed = [activity for activity in written if activity.pk]
        moved = [
            activity
            for step, activity in pairs
            if step.activity and step.is_moved and not step.taken.keys() - {"bundle"}
        ]
        for activity in moved:  # no edit, but whoever keeps a listing has to read it again
            activity.updated_at = timezone.now()
        self._update_activities = prepared_update(Activity, [*self._changed, *moved])
        self._sort_origins([pair for pair in pairs if pair[0].activity])
        new = [pair for pair in pairs if not pair[0].activity]
        origins = [_origin(step, activity) for step, activity in new]
        create_in_batches(activity for _, activity in new)
        create_in_batches(origins)
        pairs.sort(key=lambda pair: pair[0].record.bundle_rank or math.inf)
        self._bundles = {
            activity.pk: step.taken["bundle"]
            for step, activity in pairs
            if step.taken.get("bundle") or (step.activity and "bundle" in step.taken)
        }

    def _stage_topics(self, steps: Sequence[Step]) -> dict[str, Topic]:
        """Stage every topic, so that no staged activity is counted under one of the course's."""
        names = [step.taken.get("topic", "") for step in steps]
        if not self._course.activities.exists():  # later, the course's own topics and order stand
            names = [name for step in steps for name in step.record.all_topics] + names
        staged = topics_named(self._area, dict.fromkeys(names))
        known = {folded(topic.name): topic for topic in self._course.topics.all()}
        self._twins = {
            topic.pk: known[folded(name)] for name, topic in staged.items() if folded(name) in known
        }
        return staged

    def _sort_origins(self, pairs: Sequence[tuple[Step, Activity]]) -> None:
        """Sort the origins of known activities into new and changed ones."""
        self._first_origins = []
        changed = []
        for step, activity in pairs:
            old = getattr(activity, "origin", None)
            origin = _origin(step, activity)
            if not old:
                self._first_origins.append(origin)
            elif (old.file, old.digests) != (origin.file, origin.digests):
                origin.pk = old.pk
                changed.append(origin)
        self._update_origins = prepared_update(Origin, changed)

    def commit(self, user: User | None, conclude: Conclusion | None) -> str:
        course = self._course
        now = timezone.now()
        course.lock()
        last = course.topics.aggregate(last=Max("position", default=0))["last"]
        new_topics = self._area.topics.exclude(pk__in=self._twins)
        new_topics.update(course=course, position=F("position") + last)
        for staged, twin in self._twins.items():
            self._area.activities.filter(topic=staged).update(topic=twin)
        self._area.activities.update(course=course, updated_at=now)
        self._area.pictures.update(course=course)
        self._update_activities()
        Activity.objects.filter(pk__in=[each.pk for each in self._changed]).update(updated_at=now)
        self._update_origins()
        Origin.objects.bulk_create(self._first_origins, 500)
        place_by_name(course, user, self._bundles)
        activities_changed.send(Activity, course=course)
        effects = Status.NEW, Status.CHANGED, Status.UNCHANGED
        summary = ", ".join(f"{self._counts[each]:,} {each}" for each in effects)
        if conclude:
            conclude(summary, self._area)
        return summary


def _updated(area: Course, step: Step, topics: dict[str, Topic]) -> Activity:
    record = step.record
    activity = step.activity or Activity(course=area, key=record.key, title=record.key)
    old = copy(activity)
    activity.place = step.place
    values = {name: value for name, value in step.taken.items() if name != "bundle"}
    if "topic" in values:
        values["topic"] = topics.get(values["topic"])
    if step.activity and values.keys() & {"code", "starter"}:
        activity.code = values.get("code", old.code)
        activity.starter = values.get("starter", old.starter)
        carried_over(old, activity).put_on(activity)
    if "code" in values:
        activity.output = record.values.get("output", "")
        activity.blocks = record.values.get("blocks", [])
    if "blanks" in values:
        activity.blanks_in_doubt = bool(activity.starter) and activity.blanks_in_doubt
    for name, value in values.items():
        setattr(activity, name, value)
    if step.taken.keys() & {"code", "language"}:
        as_read = (activity.code, activity.language) == (
            record.values["code"],
            record.values["language"],
        )
        activity.error_line = (
            record.error_line
            if as_read or not activity.code
            else check_code(activity.code, activity.language)
        )
    return activity


def _origin(step: Step, activity: Activity) -> Origin:
    """What the file now says of an activity.

    An open conflict is not noted, so that it comes up again.
    """
    before = last_said(activity)
    now = {
        n: digest(n, value) for n, value in step.record.values.items() if n not in step.conflicts
    }
    return Origin(activity=activity, file=step.record.file, digests=before | now)

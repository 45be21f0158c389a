"""What a step can change about an activity or a topic itself."""

from collections import defaultdict
from collections.abc import Collection

from django.forms import model_to_dict

from kcportal.common.errors import Conflict
from kcportal.common.text import folded
from kcportal.courses.activities import change_activities, save_activity
from kcportal.courses.markings import Markings
from kcportal.courses.models import Activity, Course, StandIn
from kcportal.history import deletion
from kcportal.history.recording import Fact, Step, Values


class Deleted(Fact):
    name = "deleted"

    def read(self, course: Course, subjects: Collection[str]) -> Values:
        deleted = Activity.with_deleted.filter(course=course, pk__in=subjects, is_deleted=True)
        return {str(pk): True for pk in deleted.values_list("pk", flat=True)}

    def write(self, step: Step, values: Values) -> None:
        deletion.bring_back(step, [int(pk) for pk in values if not values[pk]])
        deletion.mark_deleted(step, [int(pk) for pk in values if values[pk]])


class StandInCode(Fact):
    name = "stand-in"
    _FIELDS = ("stand_in", "stand_in_source", "declines_stand_ins")

    def read(self, course: Course, subjects: Collection[str]) -> Values:
        activities = Activity.with_deleted.filter(course=course, pk__in=subjects)
        found = {str(each.pop("pk")): each for each in activities.values("pk", *self._FIELDS)}
        for values in found.values():
            # History outlives a class, and so holds none of its code. The class lends it again.
            if values["stand_in_source"] == StandIn.CLASS:
                values.update(stand_in="", stand_in_source="")
        return dict(found)

    def write(self, step: Step, values: Values) -> None:
        for pk, fields in values.items():
            change_activities(step.course, step.course.activities.filter(pk=pk), **fields)


class Content(Fact):
    """All that an edit can change, as one value, since the fields only make sense together."""

    name = "content"
    _FIELDS = (
        *("key", "title", "kind", "language", "statement", "code", "starter", "url"),
        *("blanks", "notes", "blanks_in_doubt"),
    )

    def read(self, course: Course, subjects: Collection[str]) -> Values:
        activities = Activity.with_deleted.filter(course=course, pk__in=subjects)
        return {str(each.pk): model_to_dict(each, self._FIELDS) for each in activities}

    def write(self, step: Step, values: Values) -> None:
        for activity in step.course.activities.filter(pk__in=values):
            for name, value in values[str(activity.pk)].items():
                setattr(activity, name, value)
            save_activity(activity, Markings.of(activity))


class TopicEntry(Fact):
    """A topic's name and position, for as long as it exists."""

    name = "topic-entry"
    is_about_activities = False

    def read(self, course: Course, subjects: Collection[str]) -> Values:
        topics = course.topics.filter(pk__in=subjects)
        return {str(topic.pk): [topic.name, topic.position] for topic in topics}

    def write(self, step: Step, values: Values) -> None:
        deletion.remove_topics(step, [int(pk) for pk, entry in values.items() if not entry])
        taken = {folded(topic.name) for topic in step.course.topics.all()}
        for pk, entry in values.items():
            if not entry:
                continue
            name, position = entry
            if folded(name) in taken:
                raise Conflict(f"Another topic is now called “{name}”. Rename it first.")
            step.course.topics.create(pk=pk, name=name, position=position)


class Confirmed(Fact):
    name = "confirmed"
    is_about_activities = False

    def read(self, course: Course, subjects: Collection[str]) -> Values:
        confirmations = course.confirmations.filter(digest__in=subjects)
        return dict.fromkeys(confirmations.values_list("digest", flat=True), True)

    def write(self, step: Step, values: Values) -> None:
        step.course.confirmations.filter(digest__in=values).delete()
        for digest in filter(values.get, values):
            step.course.confirmations.create(digest=digest)


class _Label(Fact):
    def read(self, course: Course, subjects: Collection[str]) -> Values:
        activities = Activity.with_deleted.filter(course=course, pk__in=subjects)
        return {str(pk): value for pk, value in activities.values_list("pk", self.name)}

    def write(self, step: Step, values: Values) -> None:
        by_value = defaultdict(list)
        for pk, value in values.items():
            by_value[value].append(pk)
        for value, pks in by_value.items():
            activities = step.course.activities.filter(pk__in=pks)
            change_activities(step.course, activities, **{self.name: value})


class KindLabel(_Label):
    name = "kind"


class HoldLabel(_Label):
    name = "hold"


class Output(_Label):
    name = "output"


class TopicLabel(_Label):
    name = "topic"

    def write(self, step: Step, values: Values) -> None:
        """Set the topics. A topic that was deleted since stands for none."""
        topics = step.course.topics.in_bulk()
        super().write(step, {pk: topics.get(topic) for pk, topic in values.items()})

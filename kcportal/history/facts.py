"""What a step can change about an activity itself."""

from collections import defaultdict
from collections.abc import Collection

from kcportal.courses.activities import change_activities
from kcportal.courses.models import Activity, Course
from kcportal.history import deletion
from kcportal.history.recording import Fact, Step, Values


class Deleted(Fact):
    name = "deleted"

    def read(self, course: Course, subjects: Collection[str]) -> Values:
        deleted = Activity.with_deleted.filter(course=course, pk__in=subjects, is_deleted=True)
        return {str(pk): True for pk in deleted.values_list("pk", flat=True)}

    def write(self, step: Step, values: Values) -> None:
        deletion.bring_back(step, [int(pk) for pk in values if not values[pk]])
        deletion.put_away(step, [int(pk) for pk in values if values[pk]])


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


class TopicLabel(_Label):
    name = "topic"

    def write(self, step: Step, values: Values) -> None:
        """Set the topics. A topic that was deleted since stands for none."""
        topics = step.course.topics.in_bulk()
        super().write(step, {pk: topics.get(topic) for pk, topic in values.items()})

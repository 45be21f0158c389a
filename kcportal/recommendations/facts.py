"""What a step can change about KCs, pins and blocks."""

from collections.abc import Collection

from django.forms import model_to_dict

from kcportal.courses.models import Course
from kcportal.history.recording import Fact, Step, Values, pairs_among
from kcportal.recommendations import kcs


class Ruling(Fact):
    name = "ruling"

    def read(self, course: Course, subjects: Collection[str]) -> Values:
        decisions = pairs_among(course.decisions, subjects)
        return {subject: [each.ruling, each.made_by_id] for subject, each in decisions.items()}

    def write(self, step: Step, values: Values) -> None:
        step.course.touch()
        for subject, value in values.items():
            first, second = map(int, subject.split())
            step.course.decisions.filter(first=first, second=second).delete()
            if value:
                ruling, author = value
                step.course.decisions.create(
                    first_id=first, second_id=second, ruling=ruling, made_by_id=author
                )


class KcEditFact(Fact):
    name = "kc"
    is_about_activities = False

    def read(self, course: Course, subjects: Collection[str]) -> Values:
        edits = course.kc_edits.filter(key__in=subjects)
        return {
            edit.key: model_to_dict(
                edit, [*kcs.EDITABLE, *(["split_from"] if edit.split_from else [])]
            )
            for edit in edits
        }

    def write(self, step: Step, values: Values) -> None:
        step.course.touch()
        step.course.kc_edits.filter(key__in=values).delete()
        for key, fields in values.items():
            if fields:
                step.course.kc_edits.create(key=key, **fields)
        kcs.check_consistency(step.course, renamed=values)


class KcExample(Fact):
    """Its subject is a KC's key and an activity's number."""

    name = "kc-example"
    is_about_activities = False

    def read(self, course: Course, subjects: Collection[str]) -> Values:
        examples = course.kc_examples.filter(key__in={each.split()[0] for each in subjects})
        return {f"{e.key} {e.activity_id}": {"lines": e.lines, "code": e.code} for e in examples}

    def write(self, step: Step, values: Values) -> None:
        step.course.touch()
        for subject, fields in values.items():
            key, activity = subject.split()
            step.course.kc_examples.filter(key=key, activity=int(activity)).delete()
            if fields:
                step.course.kc_examples.create(key=key, activity_id=int(activity), **fields)

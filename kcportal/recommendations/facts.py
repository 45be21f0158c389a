"""What a step can change about KCs, pins, blocks and chosen help."""

from collections import defaultdict
from collections.abc import Collection

from django.forms import model_to_dict

from kcportal.courses.models import Course
from kcportal.history.recording import Fact, Step, Values, pairs_among
from kcportal.recommendations import kcs
from kcportal.recommendations.models import Choice


class Ruling(Fact):
    name = "ruling"

    def read(self, course: Course, subjects: Collection[str]) -> Values:
        decisions = pairs_among(course.decisions, subjects)
        return {subject: [each.ruling, each.made_by_id] for subject, each in decisions.items()}

    def write(self, step: Step, values: Values) -> None:
        step.course.lock()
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
        step.course.lock()
        step.course.kc_edits.filter(key__in=values).delete()
        for key, fields in values.items():
            if fields:
                step.course.kc_edits.create(key=key, **fields)
        kcs.check_consistency(step.course, renamed=values)


class KcExample(Fact):
    """The lines marked for a KC. The subject is the KC's key and an activity's number."""

    name = "kc-example"
    is_about_activities = False

    def read(self, course: Course, subjects: Collection[str]) -> Values:
        examples = course.kc_examples.filter(key__in={each.split()[0] for each in subjects})
        return {f"{e.key} {e.activity_id}": {"lines": e.lines, "code": e.code} for e in examples}

    def write(self, step: Step, values: Values) -> None:
        step.course.lock()
        for subject, fields in values.items():
            key, activity = subject.split()
            step.course.kc_examples.filter(key=key, activity=int(activity)).delete()
            if fields:
                step.course.kc_examples.create(key=key, activity_id=int(activity), **fields)


class Choices(Fact):
    """A challenge's chosen help, with what TAs have suggested for it."""

    name = "choice"
    _FIELDS = "example_id idea passed_over made_by_id is_suggestion complaints_seen".split()

    def read(self, course: Course, subjects: Collection[str]) -> Values:
        choices = Choice.with_hidden.filter(course=course, challenge__in=map(int, subjects))
        found = defaultdict(list)
        for fields in choices.values("challenge", *self._FIELDS):
            found[str(fields.pop("challenge"))].append(fields)
        return found

    def write(self, step: Step, values: Values) -> None:
        Choice.with_hidden.filter(course=step.course, challenge__in=map(int, values)).delete()
        for challenge, choices in values.items():
            for fields in choices or ():
                step.course.choices.create(challenge_id=int(challenge), **fields)

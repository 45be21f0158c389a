from typing import Any

from django import forms
from django.db.models import Q, QuerySet

from kcportal.common.edits import EditForm
from kcportal.common.errors import Refused
from kcportal.common.forms import QueryForm
from kcportal.common.text import caseless_pattern
from kcportal.courses.activities import snippet_of
from kcportal.courses.models import Activity, Course, Kind, Role, Topic, language_choices
from recommender.syntax.source import unify_line_ends


class CodeField(forms.CharField):
    def __init__(self, rows: int = 18, **options: Any) -> None:
        attributes = {"class": "code-input", "rows": rows, "spellcheck": "false", "wrap": "off"}
        super().__init__(strip=False, widget=forms.Textarea(attributes), **options)

    def to_python(self, value: Any) -> str:
        return unify_line_ends(super().to_python(value) or "")


def topic_field(course: Course, without: str) -> forms.ModelChoiceField[Topic]:
    return forms.ModelChoiceField(course.topics.all(), required=False, empty_label=without)


def language_field(without: str = "Recognise it") -> forms.ChoiceField:
    return forms.ChoiceField(choices=[("", without), *language_choices().items()], required=False)


class TopicFilter(QueryForm):
    def __init__(self, data: Any, course: Course) -> None:
        super().__init__(data)
        self.course = course
        self.fields["topic"] = topic_field(course, "All topics")


class SnippetForm(forms.Form):
    code = CodeField(rows=10)
    language = language_field()

    def clean(self) -> None:
        if not self.errors:
            try:
                self.snippet = snippet_of(self.cleaned_data["code"], self.cleaned_data["language"])
            except Refused as error:
                self.add_error("code", str(error))


class ActivityFilter(TopicFilter):
    q = forms.CharField(
        label="Search",
        required=False,
        max_length=200,
        widget=forms.SearchInput({"placeholder": "Title, statement, code or id"}),
    )
    kind = forms.ChoiceField(choices=[("", "Both kinds"), *Kind.choices], required=False)
    language = language_field("All languages")

    is_unsolved = forms.BooleanField(label="Only without a solution", required=False)
    blanks_in_doubt = forms.BooleanField(label="Only with blanks to confirm", required=False)

    def __init__(self, data: Any, course: Course) -> None:
        super().__init__(data, course)
        self.order_fields(["q", "kind", "language", "topic"])

    def activities(self) -> QuerySet[Activity]:
        if not self.is_valid():
            return self.course.activities.none()
        chosen = {name: value for name, value in self.cleaned_data.items() if value}
        return search(self.course.activities.all(), chosen.pop("q", "")).filter(**chosen)


def search(activities: QuerySet[Activity], words: str) -> QuerySet[Activity]:
    for word in words.split():
        found = Q()
        for field in ("title", "statement", "code", "key"):
            if word.isascii():
                found |= Q(**{f"{field}__icontains": word})
            else:
                found |= Q(**{f"{field}__regex": caseless_pattern(word)})
        activities = activities.filter(found)
    return activities


class SolutionForm(forms.Form):
    solution = CodeField(rows=10, required=False)
    do = forms.CharField(required=False)
    revision = forms.IntegerField(required=False)


class CourseForm(EditForm, forms.Form):
    title = forms.CharField(max_length=200)
    is_shared = forms.BooleanField(
        label="Share it as a library",
        required=False,
        help_text="Everyone who teaches on this portal can then read and copy its activities, "
        "with their solutions. Submissions and verdicts are never shared.",
    )


class TopicMoveForm(forms.Form):
    topic = forms.IntegerField()
    before = forms.IntegerField(required=False)


class RoleForm(EditForm, forms.Form):
    role = forms.ChoiceField(choices=Role.choices)

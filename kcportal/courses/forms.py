from typing import Any

from django import forms
from django.db.models import Q, QuerySet

from kcportal.common.errors import Refused
from kcportal.courses.activities import snippet_of
from kcportal.courses.models import Activity, Course, Kind, Role, Topic, language_choices


class CodeField(forms.CharField):
    def __init__(self, rows: int = 18, **options: Any) -> None:
        attributes = {"class": "code-input", "rows": rows, "spellcheck": "false", "wrap": "off"}
        super().__init__(strip=False, widget=forms.Textarea(attributes), **options)


def topic_field(course: Course, without: str) -> forms.ModelChoiceField[Topic]:
    return forms.ModelChoiceField(course.topics.all(), required=False, empty_label=without)


class TopicFilter(forms.Form):
    def __init__(self, data: Any, course: Course) -> None:
        super().__init__(data)
        self.course = course
        self.fields["topic"] = topic_field(course, "All topics")

    def chosen(self, name: str) -> Any:
        """None where the address holds nothing usable."""
        self.is_valid()
        return self.cleaned_data.get(name)


class SnippetForm(forms.Form):
    code = CodeField(rows=10)
    language = forms.ChoiceField(
        choices=[("", "Recognise it"), *language_choices().items()], required=False
    )

    def clean(self) -> None:
        if not self.errors:
            try:
                self.snippet = snippet_of(self.cleaned_data["code"], self.cleaned_data["language"])
            except Refused as error:
                self.add_error("code", str(error))


class ActivityForm(forms.ModelForm[Activity]):
    topic_name = forms.CharField(
        label="Topic",
        max_length=200,
        required=False,
        widget=forms.TextInput({"list": "topics", "autocomplete": "off"}),
    )
    code = CodeField()
    starter = CodeField(
        4, label="Starter code, for a challenge", required=False, max_length=100_000
    )
    based_on = forms.IntegerField(widget=forms.HiddenInput, min_value=1, max_value=2**31 - 1)

    class Meta:
        model = Activity
        fields = ["title", "kind", "language", "statement", "code", "starter", "url"]
        widgets = {"statement": forms.Textarea({"rows": 3})}

    url = forms.URLField(label="Link to the live exercise", required=False, assume_scheme="https")

    def __init__(self, data: Any, instance: Activity) -> None:
        initial = {"topic_name": instance.topic or "", "based_on": instance.revision}
        super().__init__(data, instance=instance, initial=initial)


class ActivityFilter(TopicFilter):
    q = forms.CharField(
        label="Search",
        required=False,
        max_length=200,
        widget=forms.SearchInput({"placeholder": "Title, statement, code or id"}),
    )
    kind = forms.ChoiceField(choices=[("", "Both kinds"), *Kind.choices], required=False)
    language = forms.ChoiceField(
        choices=[("", "All languages"), *language_choices().items()], required=False
    )

    def activities(self) -> QuerySet[Activity]:
        if not self.is_valid():
            return self.course.activities.none()
        chosen = {name: value for name, value in self.cleaned_data.items() if value}
        return search(self.course.activities.all(), chosen.pop("q", "")).filter(**chosen)


def search(activities: QuerySet[Activity], words: str) -> QuerySet[Activity]:
    for word in words.split():
        activities = activities.filter(
            Q(title__icontains=word)
            | Q(statement__icontains=word)
            | Q(code__icontains=word)
            | Q(key__icontains=word)
        )
    return activities


class RoleForm(forms.Form):
    role = forms.ChoiceField(choices=Role.choices)

from typing import Any

from django import forms
from django.db.models import Q, QuerySet

from kcportal.common.errors import Refused
from kcportal.courses.activities import snippet_of
from kcportal.courses.models import Activity, Course, Kind, Topic, language_choices


class CodeField(forms.CharField):
    def __init__(self, rows: int = 18, **options: Any) -> None:
        attributes = {"class": "code-input", "rows": rows, "spellcheck": "false", "wrap": "off"}
        super().__init__(strip=False, widget=forms.Textarea(attributes), **options)


class NameForm(forms.Form):
    name = forms.CharField(max_length=200)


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
    based_on = forms.IntegerField(widget=forms.HiddenInput, min_value=1, max_value=2**31 - 1)

    class Meta:
        model = Activity
        fields = ["title", "kind", "language", "statement", "code", "url"]
        widgets = {"statement": forms.Textarea({"rows": 3})}

    url = forms.URLField(label="Link to the live exercise", required=False, assume_scheme="https")

    def __init__(self, data: Any, instance: Activity) -> None:
        initial = {"topic_name": instance.topic or "", "based_on": instance.revision}
        super().__init__(data, instance=instance, initial=initial)


class ActivityFilter(forms.Form):
    q = forms.CharField(
        label="Search",
        required=False,
        max_length=200,
        widget=forms.SearchInput({"placeholder": "Title, statement, code or id"}),
    )
    topic = forms.ModelChoiceField(Topic.objects.none(), required=False, empty_label="All topics")
    kind = forms.ChoiceField(choices=[("", "Both kinds"), *Kind.choices], required=False)
    language = forms.ChoiceField(
        choices=[("", "All languages"), *language_choices().items()], required=False
    )

    def __init__(self, data: Any, course: Course) -> None:
        super().__init__(data)
        self.course = course
        self.fields["topic"].queryset = course.topics.all()  # type: ignore[attr-defined]

    def activities(self) -> QuerySet[Activity]:
        if not self.is_valid():
            return self.course.activities.none()
        chosen = {name: value for name, value in self.cleaned_data.items() if value}
        activities = self.course.activities.all()
        for word in chosen.pop("q", "").split():
            activities = activities.filter(
                Q(title__icontains=word)
                | Q(statement__icontains=word)
                | Q(code__icontains=word)
                | Q(key__icontains=word)
            )
        return activities.filter(**chosen)

from typing import Any

from django import forms

from kcportal.audits.models import Assignment
from kcportal.courses.forms import TopicFilter
from kcportal.recommendations.entries import Entry
from kcportal.recommendations.models import Rating, Source, Verdict


class QueueFilter(TopicFilter):
    queue = forms.ChoiceField(
        choices=[(source.value, source.label) for source in (Source.DOUBTFUL, Source.RANDOM)],
        required=False,
    )


class ResultsFilter(TopicFilter):
    verdict = forms.ChoiceField(choices=[("", "Any verdict"), *Rating.choices], required=False)


class SearchForm(forms.Form):
    q = forms.CharField(max_length=200, required=False)


class VerdictForm(forms.ModelForm[Verdict]):
    seen = forms.CharField(widget=forms.HiddenInput)
    q = forms.CharField(max_length=200, required=False)
    searched = forms.CharField(widget=forms.HiddenInput, required=False)  # what `better` lists

    class Meta:
        model = Verdict
        fields = ["rating", "misleading", "note", "better"]
        widgets = {"note": forms.TextInput({"autocomplete": "off"})}

    def __init__(self, data: Any, assignment: Assignment, earlier: Verdict | None) -> None:
        self.revisions = f"{assignment.activity.revision} {assignment.recommended.revision}"
        # The ids tell pairs apart, so that a half-written note stays with its own.
        ids = f"pair-{assignment.pk}-%s"
        super().__init__(data, instance=earlier, initial={"seen": self.revisions}, auto_id=ids)
        self.fields["better"] = forms.ModelChoiceField(
            assignment.course.activities.all(), required=False
        )

    def offer(self, entries: list[Entry], choose_first: bool = False) -> None:
        """List these activities as better matches.

        Any activity is accepted as a better match; the list shows these.
        """
        choices = {entry.pk: entry.title for entry in entries}
        if better := self.instance.better_match:
            choices[better.pk] = better.title
        if choose_first and entries:
            self.initial["better"] = entries[0].pk
        nothing = "Nothing found" if choose_first and not entries else "None"
        self.fields["better"].widget = forms.Select(choices=[("", nothing), *choices.items()])

    def clean_seen(self) -> None:
        if self.cleaned_data["seen"] != self.revisions:
            raise forms.ValidationError("One of the two was edited meanwhile. Please look again.")

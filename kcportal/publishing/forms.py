from typing import Any

from django import forms

from kcportal.common.forms import ListField
from kcportal.courses.holds import HOLDS
from kcportal.courses.models import Course
from kcportal.publishing.feedback import EVENTS
from kcportal.publishing.rendering import Location


class SubjectForm(forms.Form):
    """What to publish or preview. With neither field, the whole course."""

    def __init__(self, data: Any, course: Course) -> None:
        super().__init__(data)
        self.fields["of_topic"] = forms.ModelChoiceField(course.topics.all(), required=False)
        self.fields["of_bundle"] = forms.ModelChoiceField(course.bundles.all(), required=False)


class TermsForm(forms.Form):
    opens_at = forms.DateTimeField(label="Opens", required=False)
    only_chosen_help = forms.BooleanField(required=False)
    helps_with_attempts = forms.BooleanField(required=False)


class FeedbackForm(forms.Form):
    ticket = forms.CharField(max_length=200)
    event = forms.ChoiceField(choices=[(event, event) for event in EVENTS])


class PlaceForm(forms.Form):
    bundle = forms.IntegerField(required=False)
    activity = forms.IntegerField(required=False)
    part = forms.IntegerField(required=False, min_value=1)
    page = forms.IntegerField(required=False, min_value=1, max_value=1_000)

    def place(self) -> Location:
        self.is_valid()
        return Location(**self.cleaned_data)


class ReleaseForm(forms.Form):
    """One held activity, or all that are held for one reason."""

    activity = forms.IntegerField(required=False, min_value=1, max_value=2**63 - 1)
    topic = forms.IntegerField(required=False, min_value=1, max_value=2**63 - 1)
    reason = forms.ChoiceField(choices=HOLDS, required=False)
    seen = forms.IntegerField(required=False)


class ConfirmationForm(forms.Form):
    leaks = ListField("[0-9a-f]{32}")

"""What the board sends. It names activities and bundles together with how it last saw them."""

import json
from typing import Any

from django import forms

from kcportal.bundles.actions import Offer
from kcportal.common.forms import valid
from kcportal.courses.forms import TopicFilter, topic_field
from kcportal.courses.models import Course, Kind


class ListField(forms.Field):
    """A value that the page repeats, each of which matches `pattern`."""

    widget = forms.MultipleHiddenInput

    def __init__(self, pattern: str, **options: Any) -> None:
        super().__init__(**options)
        self.item = forms.RegexField(f"^{pattern}$")

    def to_python(self, value: Any) -> list[str]:
        return [self.item.clean(item) for item in value or []]


class BoardFilter(TopicFilter):
    cut = forms.FloatField(min_value=0.05, max_value=1, required=False)


class OfferForm(forms.Form):
    activities = ListField(
        r"\d{1,18}", label="Members", error_messages={"required": "Tick one at least."}
    )
    name = forms.CharField(max_length=200, required=False)
    bundle = forms.IntegerField(required=False)

    def clean_activities(self) -> list[int]:
        return [int(pk) for pk in self.cleaned_data["activities"]]


class OffersForm(forms.Form):
    """Many proposals at once, exactly as they were shown."""

    offers = forms.JSONField()

    def clean_offers(self) -> list[Offer]:
        try:
            each = [OfferForm(Offer(*offer)._asdict()) for offer in self.cleaned_data["offers"]]
            return [Offer(**valid(form)) for form in each]
        except TypeError as error:
            raise forms.ValidationError("They are not proposals.") from error

    @staticmethod
    def value(offers: list[Offer]) -> str:
        return json.dumps(offers)


class SelectionForm(forms.Form):
    selected = ListField(r"\d{1,18}:\d{0,18}", required=False)
    bundles = ListField(r"\d{1,18}:\w+", required=False)
    name = forms.CharField(max_length=200, required=False)
    target = forms.IntegerField(required=False)
    kind = forms.ChoiceField(choices=Kind.choices, required=False)

    def __init__(self, data: Any, course: Course) -> None:
        super().__init__(data)
        self.fields["topic"] = topic_field(course, "No topic")

    def clean_selected(self) -> dict[int, int | None]:
        pairs = (item.split(":") for item in self.cleaned_data["selected"])
        return {int(pk): int(bundle) if bundle else None for pk, bundle in pairs}

    def clean_bundles(self) -> dict[int, str]:
        pairs = (item.split(":") for item in self.cleaned_data["bundles"])
        return {int(pk): etag for pk, etag in pairs}


class BundleForm(forms.Form):
    etag = forms.CharField()
    name = forms.CharField(max_length=200)
    swap = forms.IntegerField(required=False)

"""What the board sends. It names activities and bundles together with how it last saw them."""

from typing import Any, NamedTuple

from django import forms

from kcportal.bundles.actions import Offer
from kcportal.common.forms import NUMBER, ListField, NumbersField, valid
from kcportal.courses.forms import TopicFilter, topic_field
from kcportal.courses.models import Course, Kind


class BoardFilter(TopicFilter):
    cut = forms.FloatField(min_value=0.05, max_value=1, required=False)
    after = forms.IntegerField(required=False)
    again = forms.BooleanField(required=False)  # that activity's own proposal comes first


class LookForm(forms.Form):
    activities = NumbersField()


class OfferForm(forms.Form):
    proposed = NumbersField()
    ticked = NumbersField(required=False)
    name = forms.CharField(max_length=200, required=False)
    bundle = forms.IntegerField(required=False)

    def offer(self) -> Offer:
        data = valid(self)
        left_out = [pk for pk in data["proposed"] if pk not in data["ticked"]]
        return Offer(data["ticked"], data["name"], data["bundle"], left_out)


class OffersForm(forms.Form):
    """Many proposals at once, each as the fields of an `OfferForm`."""

    offers = forms.JSONField(required=False)
    cut = forms.FloatField(min_value=0.05, max_value=1, required=False)

    def clean_offers(self) -> list[Offer]:
        try:
            return [OfferForm(dict(fields)).offer() for fields in self.cleaned_data["offers"] or []]
        except (TypeError, ValueError) as error:
            raise forms.ValidationError("They are not proposals.") from error


class Seen(NamedTuple):
    """A ticked activity, as the page showed it."""

    bundle: int | None
    topic: int | None
    kind: str


class SelectionForm(forms.Form):
    selected = ListField(rf"{NUMBER}:({NUMBER})?:({NUMBER})?:\w+", required=False)
    bundles = ListField(rf"{NUMBER}:\w+", required=False)
    name = forms.CharField(max_length=200, required=False)
    target = forms.IntegerField(required=False)
    before = forms.IntegerField(required=False)
    kind = forms.ChoiceField(choices=Kind.choices, required=False)

    def __init__(self, data: Any, course: Course) -> None:
        super().__init__(data)
        self.fields["topic"] = topic_field(course, "No topic")

    def clean_selected(self) -> dict[int, Seen]:
        selected = {}
        for item in self.cleaned_data["selected"]:
            pk, bundle, topic, kind = item.split(":")
            selected[int(pk)] = Seen(_number(bundle), _number(topic), kind)
        return selected

    def clean_bundles(self) -> dict[int, str]:
        pairs = (item.split(":") for item in self.cleaned_data["bundles"])
        return {int(pk): etag for pk, etag in pairs}


class BundleForm(forms.Form):
    etag = forms.CharField()


def _number(text: str) -> int | None:
    return int(text) if text else None

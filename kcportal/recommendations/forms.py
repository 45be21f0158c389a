from typing import Any

from django import forms

from kcportal.common.edits import EditForm
from kcportal.common.forms import NumbersField
from kcportal.courses.forms import SnippetForm
from kcportal.recommendations.kcs import EDITABLE
from kcportal.recommendations.models import KcEdit, Ruling
from kcportal.recommendations.ranking import Filters


class MatchFilter(forms.Form):
    kind = forms.ChoiceField(
        label="Show",
        required=False,
        choices={
            "other": "The other kind",
            "example": "Examples",
            "challenge": "Challenges",
            "any": "Both kinds",
        },
    )
    language = forms.ChoiceField(
        label="in", required=False, choices={"same": "This language", "any": "Any language"}
    )

    up_to_here = forms.BooleanField(label="Taught up to here", required=False)

    def chosen(self) -> Filters:
        self.is_valid()
        return Filters(**{name: value for name, value in self.cleaned_data.items() if value})


class PasteForm(SnippetForm):
    any_language = forms.BooleanField(label="Match other languages too", required=False)
    everywhere = forms.BooleanField(label="Look in my other courses too", required=False)


class VersionForm(forms.Form):
    version = forms.IntegerField(required=False)


class RulingForm(forms.Form):
    ruling = forms.ChoiceField(choices=Ruling, required=False)
    seen = forms.ChoiceField(choices=Ruling, required=False)


class MarkingForm(forms.Form):
    """Lines of one program, and the KC that they show."""

    lines = NumbersField(error_messages={"required": "Tick the lines that show it."})
    revision = forms.IntegerField()
    name = forms.CharField(max_length=100, required=False)
    key = forms.CharField(max_length=40, required=False)


class KcNameForm(forms.Form):
    name = forms.CharField(max_length=100)


class OccurrencesForm(forms.Form):
    """What is said of one KC in some activities."""

    confirm = NumbersField(required=False)
    reject = NumbersField(required=False)
    ticked = NumbersField(required=False)
    seen = forms.CharField(max_length=16, required=False)
    name = forms.CharField(max_length=100, required=False)


class KcForm(EditForm, forms.ModelForm[KcEdit]):
    class Meta:
        model = KcEdit
        fields = EDITABLE
        labels = {"ignored": "Ignore this KC"}
        help_texts = {
            "name": "Leave it empty for the name that it came with.",
            "ignored": "It then has no rail, and its usual patterns add nothing to any score.",
        }
        widgets = {"description": forms.Textarea({"rows": 3})}

    def __init__(self, data: Any, edit: KcEdit, others: dict[str, str]) -> None:
        super().__init__(data, instance=edit)
        choices = [("", "Nothing"), *sorted(others.items(), key=lambda other: other[1])]
        self.fields["merged_into"] = forms.ChoiceField(
            label="Merge into", choices=choices, required=False, show_hidden_initial=True
        )

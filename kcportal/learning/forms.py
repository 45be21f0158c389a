from collections.abc import Iterable
from pathlib import PurePath
from typing import Any

from django import forms

from kcportal.common.edits import EditForm
from kcportal.common.forms import valid
from kcportal.learning.models import GroupEdit, Problem
from kcportal.uploads.models import Upload

_MAPPED = ("student", "problem", "time", "order", "score", "correct", "code")
DATE_ORDERS = {"day-first": "Day first", "month-first": "Month first"}


class ImportOptions(forms.Form):
    name = forms.CharField(
        label="Add them to the data set", max_length=200, help_text="A new name starts a new one."
    )
    dates = forms.ChoiceField(
        label="Dates such as 03/04/25",
        choices={"": "Recognise them", **DATE_ORDERS},
        required=False,
    )
    full_marks = forms.FloatField(
        label="Full marks",
        min_value=1e-6,
        required=False,
        help_text="The score that passes. Usually 1 or 100.",
    )

    def __init__(self, data: Any, upload: Upload) -> None:
        chosen = upload.options.get("columns", {})
        found = upload.findings.get("mapping", {})
        super().__init__(
            data, initial={"name": PurePath(upload.name).stem, **upload.options, **chosen}
        )
        columns = [(name, name[:40]) for name in upload.findings.get("columns", [])]
        found = {"code": found["state"]} | found if "state" in found else found
        for name in _MAPPED:
            as_found = f"As found: {found[name][:30]}" if name in found else "None found"
            self.fields[name] = forms.ChoiceField(
                choices=[("", as_found), *columns], required=False
            )

    def options(self) -> dict[str, Any]:
        data = valid(self)
        columns = {name: data[name] for name in _MAPPED if data[name]}
        return {name: data[name] for name in ("name", "dates", "full_marks")} | {"columns": columns}


class GroupForm(EditForm, forms.Form):
    name = forms.CharField(max_length=200, required=False)

    def __init__(self, data: Any, edit: GroupEdit, others: list[tuple[str, str]]) -> None:
        initial = {"name": edit.name, "merged_into": edit.merged_into}
        super().__init__(data, initial=initial, auto_id=f"{edit.key}-%s")
        self.fields["merged_into"] = forms.ChoiceField(
            label="Merge into",
            choices=[("", "Keep it apart"), *others],
            required=False,
            show_hidden_initial=True,
        )


class HandoutForm(forms.Form):
    lesson = forms.CharField(max_length=200)
    is_wanted = forms.BooleanField(required=False)


class Filters(forms.Form):
    drop_short = forms.BooleanField(label="Leave out code of three lines or fewer", required=False)
    drop_sudden = forms.BooleanField(
        label="Leave out students who suddenly get everything right", required=False
    )


class LinksForm(EditForm):
    """A field for each problem, named by its number."""

    def __init__(self, data: Any, problems: Iterable[Problem]) -> None:
        hints = {"list": "activities", "placeholder": "An activity's id", "autocomplete": "off"}
        self.base_fields = {
            str(problem.pk): forms.CharField(
                label=problem.key,
                initial=problem.linked_key,
                required=False,
                widget=forms.TextInput({"class": "grow", **hints}),
            )
            for problem in problems
        }
        super().__init__(data)

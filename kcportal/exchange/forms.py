from typing import Any

from django import forms

from kcportal.courses.models import Kind
from kcportal.exchange.formats.columns import NAMES
from kcportal.uploads.models import Upload


class MappingForm(forms.Form):
    def __init__(self, data: Any, upload: Upload) -> None:
        super().__init__(data, initial=upload.findings.get("mapping"), prefix="column")
        choices = [
            ("", "None"),
            *((name, name[:40]) for name in upload.findings.get("columns", [])),
        ]
        for name in NAMES:
            self.fields[name] = forms.ChoiceField(choices=choices, required=False)


class FixForm(forms.Form):
    topic = forms.CharField(max_length=200, required=False)
    kind = forms.ChoiceField(choices=Kind.choices, required=False)
    everything = forms.BooleanField(required=False)

    def __init__(self, data: Any, upload: Upload) -> None:
        super().__init__(data)
        self.fields["rows"] = forms.ModelMultipleChoiceField(upload.rows.all(), required=False)

from dataclasses import asdict
from typing import Any

from django import forms
from django.core.validators import URLValidator
from django.db.models import QuerySet

from kcportal.common.errors import Refused
from kcportal.common.forms import valid
from kcportal.common.sheets import Layout
from kcportal.courses.forms import topic_field
from kcportal.courses.models import Course, Kind
from kcportal.exchange.choices import Choices
from kcportal.exchange.formats.columns import NAMES
from kcportal.exchange.models import PreviewRow
from kcportal.exchange.previews import mend, rows_under
from kcportal.uploads.models import Upload

_SEPARATORS = {"": "Find it", ",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar"}


class MappingForm(forms.Form):
    def __init__(self, data: Any, upload: Upload) -> None:
        initial = upload.options.get("columns", {}) | upload.findings.get("mapping", {})
        super().__init__(data, initial=initial, prefix="column")
        choices = [
            ("", "None"),
            *((name, name[:40]) for name in upload.findings.get("columns", [])),
        ]
        self.fields["header_row"] = forms.IntegerField(min_value=1, max_value=1000, required=False)
        self.fields["separator"] = forms.ChoiceField(choices=_SEPARATORS, required=False)
        for name in NAMES:
            self.fields[name] = forms.ChoiceField(choices=choices, required=False)

    def is_edited(self) -> bool:
        """Whether the person has changed the mapping.

        The page offers the mapping only for tables.
        """
        return self.add_prefix("code") in self.data and self.has_changed()

    def chosen(self) -> dict[str, Any]:
        """What was chosen. Another layout gives other columns, so their mapping starts afresh."""
        data = valid(self)
        layout = {name: data[name] for name in Layout._fields}
        return layout if layout.keys() & set(self.changed_data) else data


class SiteForm(forms.Form):
    site = forms.URLField(
        label="Where the book is published",
        max_length=1000,
        required=False,
        assume_scheme="https",
        validators=[URLValidator(["http", "https"])],
    )


class FixForm(SiteForm):
    """What is to be set on the ticked rows. An empty choice leaves that field alone."""

    topic = forms.CharField(max_length=200, required=False)
    kind = forms.ChoiceField(choices=Kind.choices, required=False)
    place = forms.CharField(max_length=1000, required=False)
    remedy = forms.CharField(required=False)
    everything = forms.BooleanField(required=False)

    def __init__(self, data: Any, upload: Upload) -> None:
        super().__init__(data)
        self.fields["rows"] = forms.ModelMultipleChoiceField(upload.rows.all(), required=False)
        self.upload = upload

    def fixes(self, button: str) -> dict[str, Any]:
        """The values to set on the ticked rows.

        What was typed counts with any button. Only Set topic can set an empty one.
        """
        data = valid(self)
        fixes = {name: data[name] for name in ("topic", "kind") if data[name] or name == button}
        if button in ("file", "portal"):
            fixes["file_wins"] = button == "file"
        if button == "release":
            fixes["hold"] = ""
        return fixes

    def choices(self, button: str) -> Choices | None:
        """What changes how the upload is read, if anything does."""
        choices = Choices.of(self.upload.course, self.upload.options)
        before = asdict(choices)
        if "site" in self.data:
            choices.site = valid(self)["site"]
        if symptom := valid(self)["remedy"]:
            mend(self.upload, symptom, choices)
        if place := valid(self)["place"]:
            known = {each.rstrip("/"): each for each in self.upload.findings.get("places", [])}
            if place.rstrip("/") not in known:
                raise Refused(f"No activity in this upload comes from “{place}”.")
            choices.leave_out([known[place.rstrip("/")]])
        if button in ("out", "back", "split"):
            handles = [row.handle for row in self.chosen_rows() if row.handle]
            if button == "out":
                choices.leave_out(handles)
            elif button == "back":
                choices.bring_back(handles)
            else:
                choices.split += handles
        elif asdict(choices) == before and not place:
            return None
        return choices

    def chosen_rows(self) -> QuerySet[PreviewRow]:
        data = valid(self)
        rows: QuerySet[PreviewRow] = data["rows"]
        if data["everything"]:
            rows = rows_under(self.upload, self.data.get("status", ""))
        if not rows.exists():
            raise Refused("Tick the rows that this is for, or clear the topic and the kind.")
        return rows


class CopyInForm(forms.Form):
    original = forms.IntegerField()

    def __init__(self, data: Any, course: Course) -> None:
        super().__init__(data)
        self.fields["topic"] = topic_field(course, "No topic")

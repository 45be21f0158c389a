"""Edits that know what their author saw, so that an old page cannot overwrite a colleague."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from django import forms

from kcportal.common.errors import Conflict
from kcportal.common.forms import valid


@dataclass(frozen=True)
class Edit:
    """New values for some fields, and the old ones where the author's page showed them."""

    changes: Mapping[str, Any]
    seen: Mapping[str, Any] = field(default_factory=dict)

    def check(self, current: object, title: object) -> None:
        """Refuse if one of these fields of `current` is no longer as it was seen."""
        for name, seen in self.seen.items():
            now = getattr(current, name)
            if _lines(now) not in (_lines(seen), _lines(self.changes[name])):
                raise Conflict(
                    f"Someone else has just changed “{title}”, so nothing was saved. "
                    "Save again to replace their change."
                )


class EditForm(forms.BaseForm):
    """Sends each field's old value along with its new one."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        for each in self.fields.values():
            each.show_hidden_initial = True

    def edit(self) -> Edit:
        """Return what the person changed. Raises `Refused` if the form is not valid."""
        values = valid(self)
        changes = {}
        seen = {}
        for name in self.changed_data:
            changes[name] = values[name]
            seen[name] = self.fields[name].to_python(self.data.get(self[name].html_initial_name))
        return Edit(changes, seen)


class RenameForm(EditForm, forms.Form):
    name = forms.CharField(max_length=200)


def _lines(value: object) -> list[str]:
    """A value's lines, since browsers change line ends."""
    return str(value).splitlines()

from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting

from kcportal.common.errors import Refused

NUMBER = "[0-9]{1,18}"  # what fits a primary key


class Renderer(TemplatesSetting):
    field_template_name = "common/field.html"


class NameForm(forms.Form):
    name = forms.CharField(max_length=200)


class ListField(forms.Field):
    """A value that the page repeats, each of which matches `pattern`."""

    widget = forms.MultipleHiddenInput

    def __init__(self, pattern: str, **options: Any) -> None:
        super().__init__(**options)
        self.item = forms.RegexField(f"^{pattern}$")

    def to_python(self, value: Any) -> list[Any]:
        return [self.item.clean(item) for item in value or []]


class NumbersField(ListField):
    def __init__(self, **options: Any) -> None:
        super().__init__(NUMBER, **options)

    def to_python(self, value: Any) -> list[int]:
        return [int(item) for item in super().to_python(value)]


class QueryForm(forms.Form):
    def chosen(self, name: str) -> Any:
        """A field's value, or None where the address holds nothing usable."""
        self.is_valid()
        return self.cleaned_data.get(name)


class SwapForm(forms.Form):
    """Two rows that are to change places: the upper one, a colon, and the lower one."""

    swap = forms.RegexField(f"^{NUMBER}:{NUMBER}$")

    def clean_swap(self) -> list[int]:
        return [int(pk) for pk in self.cleaned_data["swap"].split(":")]


def valid(form: forms.BaseForm) -> dict[str, Any]:
    """The data of a form too small to show again with its errors."""
    if not form.is_valid():
        name, errors = next(iter(form.errors.as_data().items()))
        raise Refused(_in_plain_words(form, name, errors[0]))
    return form.cleaned_data


def _in_plain_words(form: forms.BaseForm, name: str, error: forms.ValidationError) -> str:
    """An error as a sentence that names a field only if the person typed into it."""
    message, *_ = error.messages
    if isinstance(error.message, str) or name not in form.fields:  # Django's own are lazy
        return message
    if error.code == "invalid_choice":
        return "What you chose is no longer there, so nothing was done. Reload the page."
    field = form.fields[name]
    if field.label or (type(field) is forms.CharField and not field.widget.is_hidden):
        return f"{form[name].label}: {message}"
    return "The page did not send what is needed, so nothing was done. Reload it and try again."

from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting

from kcportal.common.errors import Refused


class Renderer(TemplatesSetting):
    field_template_name = "common/field.html"


class NameForm(forms.Form):
    name = forms.CharField(max_length=200)


def valid(form: forms.BaseForm) -> dict[str, Any]:
    """The data of a form too small to show again with its errors."""
    if not form.is_valid():
        name, errors = next(iter(form.errors.items()))
        label = f"{form[name].label}: " if name in form.fields else ""
        raise Refused(f"{label}{errors[0]}")
    return form.cleaned_data

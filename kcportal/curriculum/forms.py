from typing import Any

from django import forms

from kcportal.accounts.models import User
from kcportal.courses.models import Course
from kcportal.curriculum.atlas import Atlas
from kcportal.curriculum.drawing import COLOURINGS


class MapOptions(forms.Form):
    colour = forms.ChoiceField(label="Colour by", choices=COLOURINGS, required=False)
    path = forms.BooleanField(label="Show the teaching path", required=False)
    cell = forms.IntegerField(min_value=0, required=False)

    def __init__(self, data: Any, atlas: Atlas, user: User) -> None:
        super().__init__(data)
        self._used = atlas.used_names
        self._cells = len(atlas.som.cells)
        self.fields["concept"] = forms.ChoiceField(
            label="KC", choices=[(c, c) for c in self._used], required=False
        )
        others = Course.objects.visible_to(user).exclude(pk=atlas.version.course_id)
        self.fields["other"] = forms.ModelChoiceField(
            others,
            label="Lay over it",
            required=False,
            empty_label="No other course",
            to_field_name="slug",
        )

    def chosen(self) -> dict[str, Any]:
        """The options of the map. Whatever is missing or unusable falls back on its default."""
        self.is_valid()
        given = self.cleaned_data
        return {
            "colour": given.get("colour") or "density",
            "concept": given.get("concept") or next(iter(self._used), ""),
            "cell": given["cell"] if given.get("cell") in range(self._cells) else None,
            "path": given.get("path", False),
            "other": given.get("other"),
        }

from itertools import takewhile
from typing import Any

from django import forms

from kcportal.common.errors import Conflict
from kcportal.common.forms import NUMBER, NumbersField, QueryForm, valid
from kcportal.courses.models import Activity, Course
from kcportal.preparing.candidates import LAST_BATCH, OFFERED

UNSOLVED = "unsolved"
NO_TOPIC = "none"


class PlaceForm(QueryForm):
    """Where in Prepare."""

    topic = forms.RegexField(rf"^({NUMBER}|{UNSOLVED}|{NO_TOPIC})$", required=False)
    challenge = forms.IntegerField(required=False)
    at = forms.IntegerField(required=False, min_value=0)  # for a challenge that has left the list
    batch = forms.IntegerField(required=False, min_value=0, max_value=LAST_BATCH)
    q = forms.CharField(max_length=200, required=False)


class ChoiceForm(forms.Form):
    """The answer is an example's number with the key of the KC that was shown, or `none`."""

    answer = forms.RegexField(rf"^(none|{NUMBER}:[\w-]{{0,40}})$")
    offered = NumbersField(required=False)
    seen = forms.CharField(max_length=20)

    def choice_in(self, course: Course) -> dict[str, Any]:
        """The arguments of `choose`."""
        data = valid(self)
        number, _, idea = data["answer"].partition(":")
        pk = None if number == "none" else int(number)
        above = list(takewhile(lambda other: other != pk, data["offered"][:OFFERED]))
        found: dict[int, Activity] = course.activities.in_bulk([*above, pk or 0])
        if pk is not None and pk not in found:
            raise Conflict("That example has just been deleted, so nothing was done.")
        return {
            "example": found.get(pk or 0),
            "idea": idea,
            "passed_over": [found[other] for other in above if other in found],
            "seen": data["seen"],
        }

from collections.abc import Sequence
from typing import Any

from django import template

from kcportal.courses.highlighting import highlighted_lines
from kcportal.courses.models import Activity

register = template.Library()

_LEVELS = 4


@register.inclusion_tag("courses/code.html")
def code_view(
    activity: Activity,
    rails: Sequence[tuple[str, dict[int, float]]] = (),
    only: range | None = None,
    notes: bool = False,
) -> Any:
    """`rails` pairs a KC's letter with its attention by line."""
    lines = [
        {
            "number": number,
            "html": html,
            "is_blank": number in activity.blanks,
            "note": notes and activity.notes.get(str(number)),
            "rails": [
                {
                    "letter": letter,
                    "level": max(1, round(rail[number] * _LEVELS)) if number in rail else 0,
                    "starts": number - 1 not in rail,
                }
                for letter, rail in rails
            ],
        }
        for number, html in enumerate(highlighted_lines(activity.code, activity.language), 1)
        if only is None or number in only
    ]
    return {"activity": activity, "lines": lines}

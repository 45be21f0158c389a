from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from django import template

from kcportal.common.precedence import give_way
from kcportal.courses.for_students import StudentActivity
from kcportal.courses.highlighting import highlighted_lines
from kcportal.courses.models import Activity

register = template.Library()

_LEVELS = 4
_FEWEST_LINES_FOLDED = 5
_EMPTY_LINES_SHOWN = 2

Rails = Sequence[tuple[str, dict[int, float]]]  # a KC's letter, and its attention by line


class RailSegment(NamedTuple):
    letter: str
    level: int  # 0 where the rail passes this line by
    starts: bool


class Line(NamedTuple):
    number: int
    html: str
    rails: list[RailSegment]
    classes: str
    is_blank: bool
    note: str


@register.simple_tag(takes_context=True)
def may_see_stand_in(context: template.Context, activity: Activity) -> bool:
    """A draft is for the course's staff. Code from a class or another course is for instructors."""
    if activity.course_id != context["course"].pk:
        return False
    return ("read_curation" if activity.has_a_draft else "curate") in context["may"]


@register.inclusion_tag("courses/code.html")
def code_view(
    activity: Activity | StudentActivity,
    rails: Rails = (),
    only: range | None = None,
    notes: bool = False,
    heart: range | None = None,
    with_stand_in: bool = False,
) -> dict[str, Any]:
    """Highlighted code, with a rail in the margin for each KC. All outside `heart` is folded."""
    give_way()
    code = activity.code
    blanks = set()
    error_line = None
    caption = ""
    if isinstance(activity, Activity):
        blanks = set(activity.blanks)
        error_line = activity.error_line
        if not code and activity.stand_in and with_stand_in:
            code = activity.stand_in
            caption = f"{activity.get_stand_in_source_display()}, in place of a solution"
        elif not code:
            code, rails, heart = activity.starter, (), None
            caption = "Starter code" if code else "No solution and no starter code yet."
    lines = []
    for number, html in _numbered_lines(code, activity.language):
        if only is not None and number not in only:
            continue
        segments = [_segment(letter, rail, number) for letter, rail in rails]
        classes = [f"in-{segment.letter}" for segment in segments if segment.level]
        if number == error_line:
            classes.append("broken")
        note = activity.notes.get(str(number), "") if notes else ""
        is_blank = number in blanks
        lines.append(Line(number, html, segments, " ".join(classes), is_blank, note))
    stretches = groupby(lines, lambda line: bool(heart) and line.number not in (heart or ()))
    return {
        "activity": activity,
        "caption": caption,
        "stretches": [_stretch(is_outside, list(each)) for is_outside, each in stretches],
    }


def _stretch(is_outside: bool, lines: list[Line]) -> dict[str, Any]:
    return {
        "lines": lines,
        "is_folded": is_outside and len(lines) >= _FEWEST_LINES_FOLDED,
        "letters": sorted({rail.letter for line in lines for rail in line.rails if rail.level}),
    }


def _numbered_lines(code: str, language: str) -> Iterator[tuple[int, str]]:
    """The highlighted lines with their numbers.

    A long run of empty lines is cut short, which the line numbers show.
    """
    empty_lines = 0
    for number, html in enumerate(highlighted_lines(code, language) if code else [], 1):
        empty_lines = 0 if html.strip() else empty_lines + 1
        if empty_lines <= _EMPTY_LINES_SHOWN:
            yield number, html


def _segment(letter: str, rail: dict[int, float], line: int) -> RailSegment:
    level = max(1, round(rail[line] * _LEVELS)) if line in rail else 0
    return RailSegment(letter, level, starts=line - 1 not in rail)

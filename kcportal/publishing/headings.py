"""What things are called in a lesson, where their section and their text stand beside them."""

import re
from dataclasses import replace

from kcportal.courses.for_students import StudentActivity
from kcportal.exchange.formats.titles import says_nothing

_BETWEEN_PIECES = re.compile(r"…|: | \((?:step )?\d+\)$")  # of a title that an import put together
_NUMBER = re.compile(r"\A\*\*\d{1,2}\.\*\* ")
_WORDS_OF_A_QUOTATION = 4


def heading_of(activity: StudentActivity, section: str, number: int) -> str:
    """Return an activity's kind and number, and its title unless an import made that up."""
    label = f"{activity.kind.capitalize()} {number}"
    if not section:
        return activity.title
    piece = max(_BETWEEN_PIECES.split(activity.title), key=len)
    is_quoted = len(piece.split()) >= _WORDS_OF_A_QUOTATION and _words_of(piece) in _words_of(
        activity.statement
    )
    is_its_own = says_more(activity.title, section) and not is_quoted
    return f"{label}: {activity.title}" if is_its_own else label


def without_its_number(activity: StudentActivity) -> StudentActivity:
    """A book's own number at the start of a statement would clash with that in the heading."""
    return replace(activity, statement=_NUMBER.sub("", activity.statement))


def says_more(name: str, section: str) -> bool:
    return not (says_nothing(name) or (section and name.startswith(section)))


def _words_of(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text[:5000].casefold()))

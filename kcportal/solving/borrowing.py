"""Solutions of the same exercises in other courses."""

import re

from kcportal.accounts.models import User
from kcportal.courses.access import other_courses
from kcportal.courses.markings import squeezed
from kcportal.courses.models import Activity, Course, Kind, StandIn
from kcportal.courses.stand_ins import offer, open_to

_FEWEST_WORDS = 8  # a shorter statement, such as "Fix the errors below", may head any exercise
_COLUMNS = ("language", "statement", "starter")


def borrow_solutions(course: Course, user: User) -> int:
    """Take stand-ins from the courses that a person may read, and say how many are new."""
    wanted = {
        pk: _exercise(*fields)
        for pk, *fields in open_to(course, StandIn.COURSE).values_list("pk", *_COLUMNS)
    }
    exercises = set(wanted.values()) - {None}
    solved = Activity.objects.filter(
        course__in=other_courses(user, course), kind=Kind.CHALLENGE, is_unsolved=False
    )
    solutions = {}
    for code, *fields in solved.values_list("code", *_COLUMNS).iterator() if exercises else ():
        if (exercise := _exercise(*fields)) in exercises:
            solutions[exercise] = code
    programs = {pk: solutions[exercise] for pk, exercise in wanted.items() if exercise in solutions}
    return offer(course, StandIn.COURSE, programs)


def _exercise(language: str, statement: str, starter: str) -> tuple[str, ...] | None:
    """What two courses' copies of an exercise have in common, whatever their markup."""
    words = re.findall(r"[^\W_]+|[-+/<>=%]", statement.casefold())
    return (language, squeezed(starter), *words) if len(words) >= _FEWEST_WORDS else None

"""Code that stands in for the missing solution of a challenge."""

import re
from collections.abc import Mapping

from django.db import transaction
from django.db.models import QuerySet

from kcportal.common.errors import Refused
from kcportal.courses.activities import change_activities
from kcportal.courses.markings import squeezed
from kcportal.courses.models import Activity, Course, StandIn
from kcportal.courses.programs import check_code
from recommender.spoilers import without_comments

_LONGEST = 20_000  # characters
_SHARE_OF_THE_STARTER = 0.3  # of its words, that a solution keeps


def open_to(course: Course, source: StandIn) -> QuerySet[Activity]:
    """The unsolved challenges that have nothing better than this source can give."""
    better = StandIn.values[: StandIn.values.index(source)]
    unsolved = course.activities.filter(is_unsolved=True, declines_stand_ins=False)
    return unsolved.exclude(stand_in_source__in=better)


def offer(course: Course, source: StandIn, programs: Mapping[int, str]) -> int:
    """Give challenges, by their numbers, these programs. It returns how many took one."""
    taken = 0
    for pk, code in programs.items():
        with transaction.atomic():
            course.lock()
            wanting = open_to(course, source).filter(pk=pk)
            challenge = wanting.first()
            if not (challenge and _could_solve(code, challenge)):
                continue
            if (challenge.stand_in, challenge.stand_in_source) != (code, source):
                change_activities(course, wanting, stand_in=code, stand_in_source=source)
                taken += 1
    return taken


def _could_solve(code: str, challenge: Activity) -> bool:
    if len(code) > _LONGEST or "\0" in code or squeezed(code) == squeezed(challenge.starter):
        return False
    given = _names_in(challenge.starter, challenge.language)
    if len(given & _names_in(code, challenge.language)) < _SHARE_OF_THE_STARTER * len(given):
        return False  # it solves something else
    try:
        return check_code(code, challenge.language) is None
    except Refused:
        return False


def _names_in(code: str, language: str) -> set[str]:
    return set(re.findall(r"[^\W\d]\w+", without_comments(code, language))) - {"pass", "None"}


def withdraw(course: Course, challenges: QuerySet[Activity]) -> None:
    if challenges.exists():
        change_activities(course, challenges, stand_in="", stand_in_source="")

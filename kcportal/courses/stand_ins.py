"""Code that stands in for the missing solution of a challenge."""

from collections.abc import Mapping

from django.db import transaction
from django.db.models import QuerySet

from kcportal.common.errors import Conflict, Refused
from kcportal.courses.activities import change_activities
from kcportal.courses.markings import squeezed
from kcportal.courses.models import Activity, Course, StandIn
from kcportal.courses.programs import check_code
from recommender.syntax.source import unify_line_ends

_LONGEST = 20_000  # characters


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
    try:
        return check_code(code, challenge.language) is None
    except Refused:
        return False


def withdraw(course: Course, challenges: QuerySet[Activity]) -> None:
    if challenges.exists():
        change_activities(course, challenges, stand_in="", stand_in_source="")


def edit_stand_in(challenge: Activity, seen: int, code: str) -> None:
    """Keep an instructor's draft, which nothing replaces. `seen` is the revision that they had."""
    check_code(code, challenge.language)
    _change(challenge, seen, stand_in=unify_line_ends(code), stand_in_source=StandIn.EDITED)


def throw_away(challenge: Activity, seen: int) -> None:
    """Drop its stand-in. No job gives it another."""
    _change(challenge, seen, stand_in="", stand_in_source="", declines_stand_ins=True)


@transaction.atomic
def _change(challenge: Activity, seen: int, **values: object) -> None:
    course = challenge.course
    course.lock()
    unchanged = course.activities.filter(pk=challenge.pk, revision=seen, is_unsolved=True)
    if not unchanged.exists():
        raise Conflict("This challenge has just been changed. Look at it again, and then decide.")
    change_activities(course, unchanged, **values)

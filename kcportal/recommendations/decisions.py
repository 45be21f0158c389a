"""Pins and blocks."""

from collections import defaultdict

from django.db import transaction

from kcportal.accounts.models import User
from kcportal.common.errors import Refused
from kcportal.courses.models import Activity, Course
from kcportal.recommendations.models import Decision


@transaction.atomic
def decide(one: Activity, other: Activity, ruling: str, user: User) -> Decision:
    if one == other:
        raise Refused("A pair takes two different activities.")
    one.course.touch()
    first, second = sorted([one.pk, other.pk])
    decision, _ = one.course.decisions.update_or_create(
        first_id=first, second_id=second, defaults={"ruling": ruling, "made_by": user}
    )
    return decision


@transaction.atomic
def withdraw(decision: Decision) -> None:
    decision.course.touch()
    decision.delete()


def decisions_by_activity(course: Course) -> dict[int, dict[int, Decision]]:
    found: dict[int, dict[int, Decision]] = defaultdict(dict)
    for each in course.decisions.select_related("made_by"):
        found[each.first_id][each.second_id] = found[each.second_id][each.first_id] = each
    return dict(found)

"""Pins and blocks."""

from collections import defaultdict

from kcportal.accounts.models import User
from kcportal.common.errors import Conflict, Refused
from kcportal.courses.models import Activity, Course
from kcportal.history.recording import recording
from kcportal.recommendations.models import Decision, Ruling


def decide(
    one: Activity, other: Activity, ruling: str, user: User, seen: str | None = None
) -> Decision | None:
    """Pin or block a pair.

    An empty ruling withdraws the pair's decision. `seen` is the one that the page showed.
    """
    if one == other:
        raise Refused("A pair takes two different activities.")
    course = one.course
    first, second = sorted([one.pk, other.pk])
    with recording(course, user) as step:
        if course.activities.filter(pk__in=[first, second]).count() < 2:
            raise Conflict("One of the two has just been deleted, so nothing was done.")
        step.watch("ruling", [f"{first} {second}"])
        decisions = course.decisions.filter(first=first, second=second)
        earlier: Decision | None = decisions.first()
        if ruling == (earlier.ruling if earlier else ""):
            return earlier
        if earlier and seen not in (None, earlier.ruling):
            raise Conflict(f"This pair is now marked “{earlier}”, so nothing was done.")
        if not ruling:
            step.change.summary = f"Took back “{earlier}” from “{one}” and “{other}”"
            decisions.delete()
            return None
        step.change.summary = f"{Ruling(ruling).label} “{one}” and “{other}”"
        decision: Decision = course.decisions.update_or_create(
            first_id=first, second_id=second, defaults={"ruling": ruling, "made_by": user}
        )[0]
    return decision


def decisions_by_activity(course: Course) -> dict[int, dict[int, Decision]]:
    found: dict[int, dict[int, Decision]] = defaultdict(dict)
    for each in course.decisions.select_related("made_by"):
        found[each.first_id][each.second_id] = found[each.second_id][each.first_id] = each
    return dict(found)

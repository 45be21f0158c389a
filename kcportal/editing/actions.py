from collections.abc import Mapping

from kcportal.accounts.models import User
from kcportal.common.errors import Conflict, Refused
from kcportal.courses.activities import change_activities, save_activity
from kcportal.courses.markings import Markings, squeezed
from kcportal.courses.models import Activity, Course, StandIn
from kcportal.courses.programs import check_code
from kcportal.history.deletion import remove_topics
from kcportal.history.models import Change
from kcportal.history.recording import recording
from recommender.syntax.source import unify_line_ends


def edit_activity(activity: Activity, user: User, markings: Markings | None = None) -> Change:
    """Add or save an activity, as `save_activity` does, in a step that can be undone."""
    with recording(activity.course, user) as step:
        is_new = not activity.pk
        for fact in () if is_new else ("content", "topic", "hold", "output"):
            step.watch(fact, [activity.pk])
        save_activity(activity, markings)
        if is_new:
            step.created("deleted", [activity.pk], before=True)
        step.change.summary = f"{'Added' if is_new else 'Edited'} “{activity}”"
    return step.change


def solve(challenge: Activity, user: User, solution: str) -> Change:
    if not challenge.is_unsolved:
        raise Conflict("Someone else has just added a solution. Use Edit to replace it.")
    if squeezed(solution) in ("", squeezed(challenge.starter)):
        raise Refused("Paste the whole solution, and not the starter code alone.")
    challenge.code = solution
    return edit_activity(challenge, user)


def keep_draft(challenge: Activity, user: User, seen: int, code: str) -> Change:
    """Keep an instructor's draft, which nothing replaces. `seen` is the revision that they had."""
    check_code(code, challenge.language)
    values = {"stand_in": unify_line_ends(code), "stand_in_source": StandIn.EDITED}
    return _change_stand_in(challenge, user, seen, values, f"Kept a draft for “{challenge}”")


def throw_away_stand_in(challenge: Activity, user: User, seen: int) -> Change:
    """No job gives the challenge another."""
    values = {"stand_in": "", "stand_in_source": "", "declines_stand_ins": True}
    summary = f"Threw away what stood in for the solution of “{challenge}”"
    return _change_stand_in(challenge, user, seen, values, summary)


def _change_stand_in(
    challenge: Activity, user: User, seen: int, values: Mapping[str, object], summary: str
) -> Change:
    course = challenge.course
    with recording(course, user) as step:
        unchanged = course.activities.filter(pk=challenge.pk, revision=seen, is_unsolved=True)
        if not unchanged.exists():
            raise Conflict(
                "This challenge has just been changed. Look at it again, and then decide."
            )
        step.watch("stand-in", [challenge.pk])
        change_activities(course, unchanged, **values)
        step.change.summary = summary
    return step.change


def delete_topic(course: Course, user: User, pk: int) -> Change:
    """Delete a topic. Its activities stay, without one."""
    with recording(course, user) as step:
        if not (topic := course.topics.filter(pk=pk).first()):
            raise Conflict("That topic has been deleted already.")
        remove_topics(step, [pk])
        step.change.summary = f"Deleted the topic “{topic}”, and kept its activities"
    return step.change

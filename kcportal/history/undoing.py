"""Taking a step back, without harming what came after it."""

from collections.abc import Iterable
from typing import Any

from kcportal.accounts.models import User
from kcportal.common.errors import Conflict
from kcportal.common.text import listed
from kcportal.courses.models import Activity, Course
from kcportal.history.models import Change
from kcportal.history.recording import FACTS, by_fact, current_values, recording


def latest_steps(course: Course, user: User) -> dict[str, Any]:
    """Return the course's `latest` step, and the user's own last `undoable` one."""
    changes = course.changes.select_related("author").defer("before", "after")
    undoable = changes.filter(author=user, is_undo=False, is_undone=False).first()
    return {"latest": changes.first(), "undoable": undoable}


def undo(change: Change, author: User) -> str:
    """Take a step back. Returns what its author should know: what had to stay, or has gone."""
    course = change.course
    with recording(course, author) as step:
        if not course.changes.filter(pk=change.pk, is_undone=False).update(is_undone=True):
            raise Conflict(f"This was undone already, so nothing was done: {change}.")
        what = change.summary.removeprefix("Undid: ").removeprefix("Redid: ")
        step.change.summary = f"{'Redid' if change.is_undo else 'Undid'}: {what}"
        step.change.is_undo = not change.is_undo

        deleted = _left_deleted(change)
        now = current_values(course, change.after)
        present = [key for key in change.after if deleted.isdisjoint(activities_in([key]))]
        overtaken = {key for key in present if now[key] != change.after[key]}
        _refuse_if_built_upon(change, {key: now[key] for key in overtaken})

        restored = {key: change.before[key] for key in present if key not in overtaken}
        if overtaken and not restored:
            raise Conflict("All that it changed has been edited since, so nothing was undone.")
        for fact, values in by_fact(restored):
            step.watch(fact.name, values)
            fact.write(step, values)
    remark = _remark(course, activities_in(overtaken), deleted)
    return f"{remark} {step.change.warning}".strip()


def activities_in(keys: Iterable[str]) -> set[int]:
    split = (key.split() for key in keys)
    return {int(pk) for name, *pks in split if FACTS[name].is_about_activities for pk in pks}


def _left_deleted(change: Change) -> set[int]:
    """Return the change's activities that another step has since deleted."""
    gone = {pk for pk in activities_in(change.after) if f"deleted {pk}" not in change.after}
    return gone - set(change.course.activities.filter(pk__in=gone).values_list("pk", flat=True))


def _refuse_if_built_upon(change: Change, overtaken: dict[str, object]) -> None:
    """Refuse if a later step set the same facts.

    A later step can be undone first. An import cannot.
    """
    if not overtaken:
        return
    for later in change.course.changes.filter(pk__gt=change.pk, is_undone=False):
        if any(key in later.after and later.after[key] == now for key, now in overtaken.items()):
            raise Conflict(
                f"A later step by {later.author or 'an import'} touched the same things. "
                f"Undo that one first, under History: {later}."
            )


def _remark(course: Course, edited: set[int], deleted: set[int]) -> str:
    causes = []
    for pks, cause in ((edited, "edited"), (deleted, "deleted")):
        if activities := list(Activity.with_deleted.filter(course=course, pk__in=pks)):
            causes.append(f"{listed(activities)}, {cause} since")
    return f"Undone, except for {'; and '.join(causes)}." if causes else ""

"""This app's parts of other apps' pages."""

from collections.abc import Sequence
from typing import Any

from django import template

from kcportal.bundles.lessons import lessons_of
from kcportal.courses.models import Activity, Kind
from kcportal.preparing import actions
from kcportal.preparing.candidates import Candidate, as_candidates
from kcportal.preparing.progress import progress_in
from kcportal.preparing.queue import task_for
from kcportal.publishing.help import Screen
from kcportal.recommendations.comparison import Comparison

register = template.Library()


@register.simple_tag(takes_context=True)
def question_about(
    context: template.Context, activity: Activity, comparisons: Sequence[Comparison]
) -> dict[str, Any]:
    """An activity's matches as candidates. Only a challenge's, for its staff, can be chosen."""
    if activity.kind != Kind.CHALLENGE or "audit" not in context["may"]:
        return {"candidates": [Candidate(each) for each in comparisons]}
    user, course = context["user"], context["course"]
    task = task_for(user, activity)
    undoable = actions.latest_choice(course, user)
    screen = Screen(lessons_of(course), activity)
    return {
        "candidates": as_candidates(comparisons, task, screen),
        "task": task,
        "seen": actions.as_seen(task.choice),
        "undoable": undoable if undoable and f"choice {activity.pk}" in undoable.after else None,
    }


@register.simple_tag(takes_context=True)
def topic_states(context: template.Context, topics: Sequence[Any]) -> dict[str, Any]:
    """Give the overview each topic's progress and publication, and the one to prepare."""
    course = context["course"]
    progress = progress_in(course, context["user"])
    by_topic = {each.topic: each for each in progress}
    links = {each.topic_id: each for each in course.publications.filter(bundle=None)}
    return {
        "rows": [(t, by_topic.get(t), links.get(t.pk) or links.get(None)) for t in topics],
        "is_prepared": all(each.is_prepared for each in progress),
    }

from itertools import dropwhile
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import replace_url

from kcportal.accounts.access import user_of
from kcportal.accounts.models import User
from kcportal.bundles.lessons import lessons_of
from kcportal.common.http import back
from kcportal.courses.access import requires
from kcportal.courses.models import Activity, Course, Topic
from kcportal.courses.permissions import Permission
from kcportal.preparing import actions
from kcportal.preparing.candidates import candidates_for
from kcportal.preparing.forms import NO_TOPIC, UNSOLVED, ChoiceForm, PlaceForm
from kcportal.preparing.progress import Progress, progress_in
from kcportal.preparing.queue import Task, challenges_of, next_open, tasks_in, unsolved_tasks
from kcportal.recommendations.versions import NoModel

_STEPS_SHOWN = 120


@requires(Permission.AUDIT)
def prepare(request: HttpRequest, course: Course) -> HttpResponse:
    """One challenge at a time: those of a topic, or all that lack a solution."""
    user = user_of(request)
    place = PlaceForm(request.GET)
    progress = progress_in(course, user)
    topic = _topic_of(course, place, progress)
    is_unsolved = place.chosen("topic") == UNSOLVED
    tasks = unsolved_tasks(user, course) if is_unsolved else tasks_in(user, course, topic)
    scope = UNSOLVED if is_unsolved else str(topic.pk if topic else NO_TOPIC)
    context: dict[str, Any] = {
        "progress": progress,
        "scope": scope,
        "topic": None if is_unsolved else topic,
        "total": len(tasks),
        "done": sum(task.is_done for task in tasks),
        "undoable": actions.latest_choice(course, user),
    }
    at = _position_in(tasks, place, is_unsolved)
    first = max(0, min((at or 0) - _STEPS_SHOWN // 2, len(tasks) - _STEPS_SHOWN))
    context["steps"] = tasks[first : first + _STEPS_SHOWN]
    query: dict[str, Any] = {"topic": scope}
    if at is None:
        context |= _conclusion(course, topic, tasks, progress)
    else:
        context |= _question(course, tasks, at, place)
        query |= {"challenge": tasks[at].pk} | ({"at": at} if is_unsolved else {})
    # Forms are answered without leaving the page, and a reload has to come back to this challenge.
    response = render(request, "preparing/prepare.html", context)
    return replace_url(response, _address(course, **query))


def _topic_of(course: Course, place: PlaceForm, progress: list[Progress]) -> Topic | None:
    """Return the challenge's topic, else the one named, else the first that is not prepared."""
    if challenge := challenges_of(course).filter(pk=place.chosen("challenge")).first():
        return challenge.topic
    if named := place.chosen("topic"):
        return get_object_or_404(course.topics, pk=named) if named.isdecimal() else None
    # One that was begun, or that students have sent back, is more pressing than an earlier one.
    unprepared = [each for each in progress if not each.is_prepared]
    begun = [each for each in unprepared if each.chosen or each.suggested or each.did_not_help]
    return next((each.topic for each in begun + unprepared + progress), None)


def _position_in(tasks: list[Task], place: PlaceForm, is_unsolved: bool) -> int | None:
    pks = [task.pk for task in tasks]
    if place.chosen("challenge") in pks:
        return pks.index(place.chosen("challenge"))
    if is_unsolved:
        return min(place.chosen("at") or 0, len(pks) - 1) if pks else None
    task = next_open(tasks)
    return pks.index(task.pk) if task else None


def _question(course: Course, tasks: list[Task], at: int, place: PlaceForm) -> dict[str, Any]:
    task = tasks[at]
    words = place.chosen("q") or ""
    batch = place.chosen("batch") or 0
    challenge = get_object_or_404(course.activities.select_related("topic"), pk=task.pk)
    context = {
        "task": task,
        "batch": batch,
        "is_kept_back": not lessons_of(course).for_students([challenge]),
        "activity": challenge,
        "words": words,
        "seen": actions.as_seen(task.choice),
        "previous": tasks[at - 1] if at else None,
        "following": tasks[(at + 1) % len(tasks)] if tasks[1:] else None,
    }
    try:
        return context | {"candidates": candidates_for(challenge, task, words, batch)}
    except NoModel as reason:
        return context | {"no_model": reason}


def _conclusion(
    course: Course, topic: Topic | None, tasks: list[Task], progress: list[Progress]
) -> dict[str, Any]:
    gaps = [task.pk for task in tasks if task.choice and not task.choice.example_id]
    later = dropwhile(lambda each: each.topic != topic, progress)
    return {
        "gaps": course.activities.filter(pk__in=gaps[:_STEPS_SHOWN]),
        "links": course.publications.filter(topic=topic, bundle=None),
        "next_topic": next((each for each in list(later)[1:] if not each.is_prepared), None),
    }


@requires(Permission.AUDIT)
@require_POST
def choose(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    """Take an answer. In Prepare the next challenge follows; any other page stays."""
    user = user_of(request)
    challenge = get_object_or_404(challenges_of(course), pk=pk)
    actions.choose(user, challenge, **ChoiceForm(request.POST).choice_in(course))
    if not (scope := PlaceForm(request.GET).chosen("topic")):
        return back(request)
    return redirect(_address(course, topic=scope, challenge=_after(user, challenge, scope)))


def _after(user: User, challenge: Activity, scope: str) -> int | str:
    course = challenge.course
    if scope == UNSOLVED:
        tasks = unsolved_tasks(user, course)
    else:
        tasks = tasks_in(user, course, challenge.topic)
    sent_back = [each for each in tasks if each.did_not_help]
    task = next_open(sent_back) or next_open(tasks, challenge.pk)
    return task.pk if task else ""


@requires(Permission.AUDIT)
@require_POST
def undo(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    challenge = actions.undo_choice(get_object_or_404(course.changes, pk=pk), user_of(request))
    if not (scope := PlaceForm(request.GET).chosen("topic")):
        return back(request)
    return redirect(_address(course, topic=scope, challenge=challenge))


def _address(course: Course, **query: object) -> str:
    return reverse("preparing:prepare", args=[course.slug], query=query)

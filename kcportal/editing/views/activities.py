from copy import copy
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from kcportal.accounts.access import user_of
from kcportal.common.errors import Conflict, Refused
from kcportal.common.forms import valid
from kcportal.common.http import back
from kcportal.common.once import once
from kcportal.courses.access import requires
from kcportal.courses.for_students import gives_away, without_solution
from kcportal.courses.forms import SolutionForm
from kcportal.courses.markings import marked_lines
from kcportal.courses.models import Activity, Course
from kcportal.courses.permissions import Permission
from kcportal.courses.programs import check_code
from kcportal.editing.actions import keep_draft, solve, throw_away_stand_in
from kcportal.editing.activity_form import ActivityForm
from kcportal.history.notices import announce


@requires(Permission.EDIT_ACTIVITIES)
@once
def edit(request: HttpRequest, course: Course, pk: int | None = None) -> HttpResponse:
    form = _form(request, course, pk)
    theirs = None
    if form.is_valid():
        try:
            change = form.save_as(user_of(request))
        except Conflict as error:
            theirs = course.activities.filter(pk=pk or 0).first()
            form.rest_on_stored()
            form.add_error(None, str(error))
        except Refused as error:
            form.add_error("code", str(error))
        else:
            announce(request, change, "Saved.")
            return redirect(form.instance)
    context = {"form": form, "activity": form.instance, "theirs": theirs}
    return render(request, "editing/edit.html", context | _for_students(form))


@requires(Permission.EDIT_ACTIVITIES)
@require_POST
def add_solution(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    challenge = get_object_or_404(course.activities, pk=pk)
    data = valid(SolutionForm(request.POST))
    user = user_of(request)
    match data["do"]:
        case "draft":
            announce(request, keep_draft(challenge, user, data["revision"], data["solution"]))
        case "discard":
            announce(request, throw_away_stand_in(challenge, user, data["revision"]))
        case _:
            change = solve(challenge, user, data["solution"])
            announce(request, change, f"“{challenge}” has its solution.")
    if challenge.error_line:
        messages.warning(request, f"That has a syntax error on line {challenge.error_line}.")
    return back(request)


@requires(Permission.EDIT_ACTIVITIES)
@require_POST
def preview(request: HttpRequest, course: Course, pk: int | None = None) -> HttpResponse:
    """The blanks and what students get, for the form as it stands. Nothing is saved."""
    return render(request, "editing/markings.html", _for_students(_form(request, course, pk)))


def _form(request: HttpRequest, course: Course, pk: int | None) -> ActivityForm:
    # What was typed into a form must come back, even if the activity has been deleted since.
    rows = Activity.with_deleted if request.POST else Activity.objects
    activity = Activity(course=course)
    if pk is not None:
        activity = get_object_or_404(rows, course=course, pk=pk)
    return ActivityForm(request.POST.copy() or None, activity)


def _for_students(form: ActivityForm) -> dict[str, Any]:
    markings = form.markings()
    draft = copy(form.instance)
    markings.put_on(draft)
    try:
        check_code(draft.code or draft.starter, draft.language)
    except Refused:
        shown = None
    else:
        shown = without_solution(draft)
    return {
        "markings": markings,
        "lines": marked_lines(markings),
        "for_students": shown,
        "starter_gives_away": shown and gives_away(draft.starter, draft),
    }

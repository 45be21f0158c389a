from copy import copy
from typing import Any

from django.contrib import messages
from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from kcportal.accounts.access import user_of
from kcportal.common.errors import Conflict, Refused
from kcportal.common.forms import valid
from kcportal.common.http import back, page_of
from kcportal.common.once import once
from kcportal.courses.access import other_courses, requires
from kcportal.courses.activities import check_code, solve
from kcportal.courses.activity_form import ActivityForm, marked_lines
from kcportal.courses.for_students import gives_away, without_solution
from kcportal.courses.forms import ActivityFilter, SolutionForm, search
from kcportal.courses.models import Activity, Course
from kcportal.courses.permissions import Permission

_FOUND_ELSEWHERE = 50


@requires(Permission.READ_ACTIVITIES)
def activity_list(request: HttpRequest, course: Course) -> HttpResponse:
    form = ActivityFilter(request.GET, course)
    for name in ("is_unsolved", "blanks_in_doubt"):
        if not course.activities.filter(**{name: True}).exists():
            del form.fields[name]
    page = page_of(request, form.activities().select_related("topic", "placement__bundle"))
    context = {"form": form, "page": page, "is_completing": form.chosen("is_unsolved")}
    others = other_courses(user_of(request), course)
    context["has_others"] = others.exists()
    if "everywhere" in request.GET and (words := form.chosen("q")):
        found = search(Activity.objects.filter(course__in=others), words)
        twins = course.activities.filter(fingerprint=OuterRef("fingerprint"))
        found = found.annotate(is_here=Exists(twins), is_titled=Q(title__icontains=words))
        found = found.order_by("-is_titled", "pk")
        context["elsewhere"] = found.select_related("course", "topic")[:_FOUND_ELSEWHERE]
    return render(request, "courses/activities.html", context)


@requires(Permission.EDIT_ACTIVITIES)
@once
def edit(request: HttpRequest, course: Course, pk: int | None = None) -> HttpResponse:
    form = _form(request, course, pk)
    theirs = None
    if form.is_valid():
        try:
            form.save_activity()
        except Conflict as error:
            theirs = course.activities.filter(pk=pk or 0).first()
            form.rest_on_stored()
            form.add_error(None, str(error))
        except Refused as error:
            form.add_error("code", str(error))
        else:
            messages.success(request, "Saved.")
            return redirect(form.instance)
    context = {"form": form, "activity": form.instance, "theirs": theirs}
    return render(request, "courses/edit.html", context | _for_students(form))


@requires(Permission.EDIT_ACTIVITIES)
@require_POST
def add_solution(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    challenge = get_object_or_404(course.activities, pk=pk)
    solve(challenge, valid(SolutionForm(request.POST))["solution"])
    messages.success(request, f"“{challenge}” has its solution.")
    return back(request)


@requires(Permission.EDIT_ACTIVITIES)
@require_POST
def preview(request: HttpRequest, course: Course, pk: int | None = None) -> HttpResponse:
    """The blanks and what students get, for the form as it stands. Nothing is saved."""
    return render(request, "courses/markings.html", _for_students(_form(request, course, pk)))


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

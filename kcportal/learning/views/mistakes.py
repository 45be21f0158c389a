from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST

from kcportal.common.errors import Conflict
from kcportal.common.forms import valid
from kcportal.common.http import back, download, page_of
from kcportal.courses.access import requires
from kcportal.courses.models import Course
from kcportal.courses.permissions import Permission
from kcportal.exchange.exports.handout import printable_style
from kcportal.learning.actions import set_in_handout
from kcportal.learning.forms import GroupForm, HandoutForm
from kcportal.learning.groups import Group, Grouper, edit_group, most_stuck_first, shown
from kcportal.learning.jobs import catch_up_mistakes
from kcportal.learning.models import GroupEdit, Problem
from kcportal.learning.reteach import costs_by_kc, lessons


def _frame(course: Course, pk: int) -> dict[str, Any]:
    """What the pages on mistakes share.

    These pages need the mistakes alone, and show those of the problems that are done.
    """
    data_set = get_object_or_404(course.data_sets, pk=pk)
    job = catch_up_mistakes(data_set)
    is_empty = not data_set.problems.exclude(basis="").exists()
    return {"data_set": data_set, "job": job, "is_behind": bool(job) and is_empty}


@requires(Permission.USE_SUBMISSIONS)
def reteach(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    context = _frame(course, pk)
    if not context["is_behind"]:
        grouper = Grouper(context["data_set"])
        groups = grouper.groups()
        context["lessons"] = lessons(course, groups, context["data_set"])
        context["kcs"] = [(grouper.book.name(each.kc), each) for each in costs_by_kc(groups)]
    return render(request, "learning/reteach.html", context)


@requires(Permission.USE_SUBMISSIONS)
def handout(request: HttpRequest, course: Course, pk: int) -> StreamingHttpResponse:
    context = _frame(course, pk)
    if context["job"]:
        raise Conflict("The mistakes are still being found. Download this once that is done.")
    data_set = context["data_set"]
    every = lessons(course, Grouper(data_set).groups(), data_set)
    found = [lesson for lesson in every if lesson.is_in_handout]
    context |= {"lessons": found, "style": printable_style(), "course": course}
    return download("what-to-reteach.html", [render_to_string("learning/handout.html", context)])


@requires(Permission.USE_SUBMISSIONS)
@require_POST
def choose_for_handout(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    set_in_handout(get_object_or_404(course.data_sets, pk=pk), **valid(HandoutForm(request.POST)))
    return back(request)


@requires(Permission.USE_SUBMISSIONS)
def problems(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    context = _frame(course, pk)
    listed = most_stuck_first(context["data_set"])
    context["withheld"] = context["data_set"].problems.count() - len(listed)
    return render(request, "learning/problems.html", context | {"page": page_of(request, listed)})


@requires(Permission.USE_SUBMISSIONS)
def problem(request: HttpRequest, course: Course, pk: int, number: int) -> HttpResponse:
    context = _frame(course, pk)
    context["problem"] = chosen = get_object_or_404(context["data_set"].problems, pk=number)
    if chosen.basis and chosen.has_figures:
        grouper = Grouper(chosen.data_set)
        groups = grouper.groups(chosen)
        edits = {edit.key: edit for edit in chosen.group_edits.all()}
        page = page_of(request, groups, size=10)
        codes = dict(
            chosen.attempts.filter(pk__in=[way["attempt"] for way in chosen.ways]).values_list(
                "pk", "code"
            )
        )
        context |= {
            "page": page,
            "groups": [(each, _form(None, each.key, edits, groups)) for each in page],
            "ways": [
                way
                | {
                    "names": map(grouper.book.name, way["kcs"]),
                    "snippet": shown(chosen, codes[way["attempt"]]),
                }
                for way in chosen.ways
            ],
        }
    return render(request, "learning/problem.html", context)


@requires(Permission.USE_SUBMISSIONS)
@require_POST
def change_group(
    request: HttpRequest, course: Course, pk: int, number: int, key: str
) -> HttpResponse:
    chosen = get_object_or_404(Problem, data_set__course=course, data_set=pk, pk=number)
    groups = Grouper(chosen.data_set).groups(chosen)
    edits = {edit.key: edit for edit in chosen.group_edits.all()}
    if key not in {*edits, *(group.key for group in groups)}:
        raise Http404
    edit_group(chosen, key, _form(request.POST, key, edits, groups).edit())
    messages.success(request, "Saved.")
    return back(request)


def _form(data: object, key: str, edits: dict[str, GroupEdit], groups: list[Group]) -> GroupForm:
    others = [(group.key, group.name) for group in groups if group.key != key]
    return GroupForm(data, edits.get(key) or GroupEdit(key=key), others)

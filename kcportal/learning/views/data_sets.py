from typing import Any

from django.contrib import messages
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from kcportal.accounts.access import user_of
from kcportal.common.forms import valid
from kcportal.common.http import back, page_of
from kcportal.common.once import once
from kcportal.courses.access import requires
from kcportal.courses.models import Course
from kcportal.courses.permissions import Permission
from kcportal.learning.actions import delete_data_set, link_problems
from kcportal.learning.forms import Filters, ImportOptions, LinksForm
from kcportal.learning.groups import Grouper, most_stuck_first
from kcportal.learning.jobs import (
    catch_up_mistakes,
    import_submissions,
    preview_submissions,
    request_analysis,
)
from kcportal.learning.linking import suggestions_for
from kcportal.learning.reteach import lessons
from kcportal.uploads.actions import discard, outcome_of, start, waiting
from kcportal.uploads.forms import LIMITS, receive
from kcportal.uploads.models import Purpose

_PROBLEMS_PER_PAGE = 25
_FOR_MONDAY = 3


@requires(Permission.USE_SUBMISSIONS)
@once
def data_sets(request: HttpRequest, course: Course) -> HttpResponse:
    if request.method == "POST":
        received = receive(request, course, Purpose.SUBMISSIONS, preview_submissions)
        return redirect("learning:preview", course.slug, received.pk)
    counts = {"students": Count("attempts__student", distinct=True), "size": Count("attempts")}
    context = {
        "data_sets": course.data_sets.annotate(**counts).order_by("is_simulated", "-changed_at"),
        "waiting": waiting(course, Purpose.SUBMISSIONS),
        "limits": LIMITS,
    }
    return render(request, "learning/data_sets.html", context | _for_monday(course))


def _for_monday(course: Course) -> dict[str, Any]:
    """What to do next, by the class whose log is the latest and by the hints of the last weeks."""
    latest = course.data_sets.order_by("is_simulated", "-changed_at").first()
    job = catch_up_mistakes(latest) if latest else None
    found: dict[str, Any] = {"latest": latest, "job": job}
    groups = []
    if latest and not job:
        groups = Grouper(latest).groups()
        hardest = most_stuck_first(latest)[:_FOR_MONDAY]
        found["hardest"] = [each for each in hardest if each.outcomes["gave_up"]]
        found["unlinked"] = latest.problems.filter(activity=None, is_linked_by_hand=False).count()
    return found | {"lessons": lessons(course, groups, latest)[:_FOR_MONDAY]}


@requires(Permission.USE_SUBMISSIONS)
def preview(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    if not (upload := waiting(course, Purpose.SUBMISSIONS).filter(pk=pk).first()):
        if not (outcome := outcome_of(import_submissions, course, pk)):
            raise Http404
        messages.success(request, f"{outcome} The uploaded files are deleted.")
        return redirect("learning:data-sets", course.slug)
    if request.method != "POST":
        form = ImportOptions(None, upload)
        if names := ", ".join(f"“{each}”" for each in course.data_sets.filter(is_simulated=False)):
            form.fields["name"].help_text += f" The course has {names}."
        return render(request, "learning/preview.html", {"upload": upload, "form": form})
    if request.POST.get("do") == "discard":
        discard(upload)
        return redirect("learning:data-sets", course.slug)
    upload.options = ImportOptions(request.POST, upload).options()
    is_confirmed = request.POST.get("do") == "confirm"
    start(import_submissions if is_confirmed else preview_submissions, upload, user_of(request))
    return redirect("learning:preview", course.slug, pk)


@requires(Permission.USE_SUBMISSIONS)
def manage(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    data_set = get_object_or_404(course.data_sets, pk=pk)
    page = page_of(request, data_set.problems.select_related("activity"), size=_PROBLEMS_PER_PAGE)
    if request.method == "POST":
        link_problems(data_set, LinksForm(request.POST, page).edit())
        messages.success(request, "Saved the links.")
        return back(request)
    suggestions = [
        [] if each.linked or each.is_linked_by_hand else suggestions_for(each) for each in page
    ]
    context = {
        "data_set": data_set,
        "page": page,
        "rows": zip(page, LinksForm(None, page), suggestions, strict=True),
        "activities": course.activities.values_list("key", "title")[:2_000],
    }
    return render(request, "learning/manage.html", context)


@requires(Permission.USE_SUBMISSIONS)
@require_POST
def analyse(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    data_set = get_object_or_404(course.data_sets, pk=pk)
    request_analysis(data_set, user_of(request), **valid(Filters(request.POST)))
    return redirect("learning:study", course.slug, pk)


@requires(Permission.USE_SUBMISSIONS)
@require_POST
def delete(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    delete_data_set(get_object_or_404(course.data_sets, pk=pk))
    messages.success(request, "Deleted the data set and all that was derived from it.")
    return redirect("learning:data-sets", course.slug)

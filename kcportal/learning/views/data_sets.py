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
from kcportal.learning.jobs import import_submissions, preview_submissions, request_analysis
from kcportal.learning.views.results import frame
from kcportal.uploads.actions import discard, outcome_of, start, waiting
from kcportal.uploads.forms import LIMITS, receive
from kcportal.uploads.models import Purpose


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
    return render(request, "learning/data_sets.html", context)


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
    context = frame(course, pk)
    data_set = context["data_set"]
    page = page_of(request, data_set.problems.select_related("activity"), size=100)
    if request.method == "POST":
        link_problems(data_set, LinksForm(request.POST, page).edit())
        messages.success(request, "Saved the links.")
        return back(request)
    dropped = context.get("report", {}).get("filters", {})
    form = Filters(initial={f"drop_{name}": each["on"] for name, each in dropped.items()})
    for name, each in dropped.items():
        form.fields[
            f"drop_{name}"
        ].help_text = f"That is {each['first_attempts']:,} first attempts."
    activities = course.activities.values_list("key", "title")[:2_000]
    return render(
        request,
        "learning/manage.html",
        context
        | {"page": page, "links": LinksForm(None, page), "form": form, "activities": activities},
    )


@requires(Permission.USE_SUBMISSIONS)
@require_POST
def analyse(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    data_set = get_object_or_404(course.data_sets, pk=pk)
    request_analysis(data_set, user_of(request), **valid(Filters(request.POST)))
    return redirect(data_set)


@requires(Permission.USE_SUBMISSIONS)
@require_POST
def delete(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    delete_data_set(get_object_or_404(course.data_sets, pk=pk))
    messages.success(request, "Deleted the data set and all that was derived from it.")
    return redirect("learning:data-sets", course.slug)

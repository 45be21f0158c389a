from django.contrib import messages
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from kcportal.accounts.access import for_admins, user_of
from kcportal.common.http import back, page_of
from kcportal.common.text import counted, listed
from kcportal.courses.access import requires
from kcportal.courses.models import Course
from kcportal.courses.permissions import Permission
from kcportal.jobs.actions import cancel, retry
from kcportal.jobs.models import Job, State
from kcportal.jobs.sweeper import unattended_queues
from kcportal.recommendations.models import ModelVersion
from kcportal.training.actions import dismiss, request_training, retrain_stale_courses, switch_to
from kcportal.training.status import status_of
from kcportal.training.templatetags.versions import side_by_side


@requires(Permission.TRAIN)
@require_POST
def retrain(request: HttpRequest, course: Course) -> HttpResponse:
    request_training(course, user_of(request))
    return back(request)


@for_admins
def overview(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        queued, rolled_back = retrain_stale_courses(user_of(request))
        messages.success(request, f"Queued the training of {counted(len(queued), 'course')}.")
        if rolled_back:
            messages.info(request, f"Left as rolled back: {listed(rolled_back)}.")
        return redirect("training:overview")
    versions = Prefetch("versions", ModelVersion.objects.select_related("job__started_by"))
    jobs = Job.objects.select_related("course", "started_by").exclude(
        kind="vectors", state=State.DONE
    )
    context = {
        "statuses": [status_of(course) for course in Course.objects.prefetch_related(versions)],
        "page": page_of(request, jobs, size=25),
        "unattended": unattended_queues(),
    }
    return render(request, "training/overview.html", context)


@for_admins
@require_POST
def change_job(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk)
    if "retry" in request.POST:
        retry(job, user_of(request))
    else:
        cancel(Job.objects.filter(pk=pk), f"Cancelled by {request.user}.")
    return back(request)


@for_admins
@require_POST
def change_version(request: HttpRequest, pk: int) -> HttpResponse:
    version = get_object_or_404(ModelVersion, pk=pk)
    if "dismiss" in request.POST:
        dismiss(version)
    else:
        switch_to(version)
        messages.success(request, f"{version.course} now uses {version}.")
    return redirect("training:overview")


@for_admins
def comparison(request: HttpRequest, pk: int, other: int) -> HttpResponse:
    first = get_object_or_404(ModelVersion, pk=pk)
    second = get_object_or_404(first.course.versions, pk=other)
    return render(request, "training/differences.html", side_by_side(request, first, second))

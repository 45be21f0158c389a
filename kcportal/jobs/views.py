from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django_htmx.http import HttpResponseClientRefresh

from kcportal.accounts.access import user_of
from kcportal.courses.access import requires
from kcportal.courses.models import Course
from kcportal.courses.permissions import Permission
from kcportal.jobs.actions import jobs_visible_to
from kcportal.jobs.registry import all_kinds
from kcportal.jobs.sweeper import unattended_queues


@requires(Permission.READ_CURATION)
def progress(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    """A job's progress bar.

    Polled while a job lasts; its end reloads the page that was watching.
    """
    job = get_object_or_404(jobs_visible_to(user_of(request), course), pk=pk)
    if not job.is_unfinished:
        return HttpResponseClientRefresh()
    return render(
        request,
        "jobs/progress.html",
        {"job": job, "unattended": all_kinds()[job.kind].queue in unattended_queues()},
    )

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from kcportal.accounts.access import user_of
from kcportal.courses.access import for_instructors, for_members
from kcportal.courses.models import Course
from kcportal.training.actions import request_training, trainings_of


@for_instructors
@require_POST
def retrain(request: HttpRequest, course: Course) -> HttpResponse:
    request_training(course, user_of(request))
    return redirect(course)


@for_members
def progress(request: HttpRequest, course: Course) -> HttpResponse:
    """Polled while a training lasts; its end reloads the page that was watching."""
    if not (job := trainings_of(course).unfinished().last()):
        return HttpResponseClientRefresh()
    return render(request, "jobs/progress.html", {"job": job, "poll": request.path})

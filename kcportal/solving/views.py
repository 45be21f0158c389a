from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from kcportal.accounts.access import user_of
from kcportal.courses.access import requires
from kcportal.courses.models import Course
from kcportal.courses.permissions import Permission
from kcportal.jobs.actions import enqueue_once
from kcportal.solving.jobs import find_solutions


@requires(Permission.EDIT_ACTIVITIES)
@require_POST
def find(request: HttpRequest, course: Course) -> HttpResponse:
    enqueue_once(find_solutions, course, user_of(request))
    return redirect(reverse("preparing:prepare", args=[course.slug], query={"topic": "unsolved"}))

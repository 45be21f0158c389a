from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from kcportal.accounts.access import user_of
from kcportal.courses.access import for_instructors
from kcportal.courses.models import Course
from kcportal.training.actions import request_training


@for_instructors
@require_POST
def retrain(request: HttpRequest, course: Course) -> HttpResponse:
    request_training(course, user_of(request))
    return redirect(course)

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from kcportal.accounts.access import user_of
from kcportal.common.http import back
from kcportal.common.notices import offer_undo
from kcportal.courses.access import requires
from kcportal.courses.models import Course
from kcportal.courses.permissions import Permission
from kcportal.llm import actions, consent
from kcportal.llm.actions import request_test, start
from kcportal.llm.jobs import give_second_opinions
from kcportal.recommendations.kcs import KcBook


@requires(Permission.MANAGE)
@require_POST
def switch(request: HttpRequest, course: Course) -> HttpResponse:
    if "endpoint" in request.POST:
        consent.switch_on(course, user_of(request), request.POST["endpoint"])
    else:
        consent.switch_off(course)
    return back(request)


@requires(Permission.MANAGE)
@require_POST
def test(request: HttpRequest, course: Course) -> HttpResponse:
    request_test(course, user_of(request))
    return back(request)


@requires(Permission.TRAIN)
@require_POST
def second_opinion(request: HttpRequest, course: Course) -> HttpResponse:
    start(give_second_opinions, course, user_of(request))
    return back(request)


@requires(Permission.CURATE)
@require_POST
def suggestion(request: HttpRequest, course: Course, key: str) -> HttpResponse:
    """Ask for one, accept it, or discard it."""
    if key not in KcBook(course):
        raise Http404
    user = user_of(request)
    if "accept" in request.POST:
        change = actions.accept_name(course, user, key, request.POST["accept"])
        if change.pk:
            offer_undo(request, f"{change}.", change.undo_url)
    elif "discard" in request.POST:
        actions.discard_name(course, key)
    else:
        actions.request_name(course, user, key)
    return redirect("recommendations:kc", course.slug, key)

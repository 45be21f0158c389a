from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from kcportal.accounts.access import user_of
from kcportal.common.edits import Edit
from kcportal.common.errors import Conflict, Refused
from kcportal.common.http import back
from kcportal.common.notices import offer_undo
from kcportal.courses.access import requires
from kcportal.courses.models import Course
from kcportal.courses.permissions import Permission
from kcportal.jobs.actions import enqueue_once
from kcportal.llm import consent
from kcportal.llm.actions import request_test, start
from kcportal.llm.jobs import give_second_opinions, suggest_name
from kcportal.recommendations.kcs import KcBook, edit_kc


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
    suggestions = course.kc_suggestions.filter(key=key)
    if "accept" in request.POST:
        with transaction.atomic():
            texts = suggestions.filter(name=request.POST["accept"]).values("name", "description")
            if not texts:
                raise Conflict("That suggestion has been replaced or discarded.")
            change = edit_kc(course, user, key, Edit(texts[0]))
            suggestions.delete()
        if change.pk:
            offer_undo(request, f"{change}.", change.undo_url)
    elif "discard" in request.POST:
        suggestions.delete()
    elif consent.is_switched_on(course):
        enqueue_once(suggest_name, course, user, key=key)
    else:
        raise Refused("The language model is switched off for this course.")
    return redirect("recommendations:kc", course.slug, key)

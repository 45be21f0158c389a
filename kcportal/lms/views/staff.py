"""An instructor's side of a launch, in a window of the portal's own."""

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from kcportal.accounts.access import user_of
from kcportal.accounts.models import RightsChange
from kcportal.common.errors import Refused
from kcportal.common.http import back
from kcportal.courses.access import course_for, may, requires
from kcportal.courses.models import Course
from kcportal.courses.permissions import Permission
from kcportal.lms import visits
from kcportal.lms.views.launches import picker

_IN_SESSION = "lti_visit"


@login_not_required
@csrf_exempt
@require_POST
def enter(request: HttpRequest) -> HttpResponse:
    """Sign a visitor in, but only from the page that the launch ended on.

    From anywhere else, someone could hand their own launch to a colleague, who would link it to
    their account. That page has no CSRF cookie, but a browser does not lie about the origin.
    """
    if request.headers.get("Origin") != f"{request.scheme}://{request.get_host()}":
        raise PermissionDenied("Open the link in your learning platform again.")
    secret = request.POST.get("visit", "")
    visit = visits.visit_with(secret)
    if user := visits.account_to_sign_in(visit):
        login(request, user, "django.contrib.auth.backends.ModelBackend")
    if "to_publish" in request.POST and (course := visits.course_to_link(visit)):
        return redirect("publishing:publications", course.slug)
    request.session[_IN_SESSION] = secret
    return redirect("lms:connect")


def connect(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    secret = request.session.get(_IN_SESSION, "")
    visit = visits.visit_with(secret)
    if request.method == "POST":
        course = course_for(user, request.POST.get("course", ""), Permission.PUBLISH)
        visits.connect(visit, user, course)
        return redirect("lms:connect")
    if visits.account_of(visit) == user and (connected := visits.course_to_link(visit)):
        if visit.deep_linking:
            return picker(visit, secret)
        return redirect("publishing:publications", connected.slug)
    courses = [c for c in Course.objects.visible_to(user) if may(user, Permission.PUBLISH, c)]
    if connection := visits.connection_of(visit):
        if connection.course not in courses:
            raise Refused(
                "A colleague has connected this course. Ask them to invite you to theirs."
            )
        courses = [connection.course]
    return render(request, "lms/connect.html", {"visit": visit, "courses": courses})


@requires(Permission.PUBLISH)
@require_POST
def disconnect(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    get_object_or_404(course.connections, pk=pk).delete()
    return back(request)


@require_POST
def unlink(request: HttpRequest, pk: int) -> HttpResponse:
    user = user_of(request)
    identity = get_object_or_404(user.lti_users, pk=pk)  # type: ignore[attr-defined]
    identity.delete()
    summary = f"May no longer sign in from {identity.registration.name}"
    RightsChange.objects.create(actor=user, user=user, summary=summary)
    return back(request)

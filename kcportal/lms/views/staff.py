"""An instructor's side of a launch, in a window of the portal's own."""

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from kcportal.accounts.access import user_of
from kcportal.common.http import back
from kcportal.courses.access import course_for, requires
from kcportal.courses.models import Course
from kcportal.courses.permissions import Permission
from kcportal.lms import connecting, visits
from kcportal.lms.views.frames import is_from_own_page

_IN_SESSION = "lti_visit"


@login_not_required
@csrf_exempt
@require_POST
def enter(request: HttpRequest) -> HttpResponse:
    """Sign a visitor in, but only from the page that the launch ended on.

    From anywhere else, someone could hand their own launch to a colleague, who would link it to
    their account.
    """
    if not is_from_own_page(request):
        raise PermissionDenied("Open the link in your learning platform again.")
    secret = request.POST.get("visit", "")
    visit = visits.visit_with(secret)
    if user := visits.account_to_sign_in(visit):
        login(request, user, "django.contrib.auth.backends.ModelBackend")
    if "to_publish" in request.POST and (course := visits.course_to_link(visit)):
        return redirect("publishing:publications", course.slug)
    if "to_courses" in request.POST:
        return redirect("courses:list")
    request.session[_IN_SESSION] = secret
    return redirect("lms:connect")


def connect(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    visit = visits.visit_with(request.session.get(_IN_SESSION, ""))
    if request.method == "POST":
        chosen = course_for(user, request.POST.get("course", ""), Permission.PUBLISH)
        connecting.connect(visit, user, chosen)
    course = visits.course_to_link(visit)
    if not course or visits.account_of(visit) != user:
        context = {"visit": visit, "offer": connecting.offer_for(visit, user)}
        return render(request, "lms/connect.html", context)
    if visit.deep_linking:
        # A platform takes links only from its own frame, which has gone on by itself.
        platform = visit.deployment.registration.name
        news = f"Go back to {platform} to choose what to link. What you publish here appears there."
        messages.success(request, f"“{visit.context_title}” is connected. {news}")
    return redirect("publishing:publications", course.slug)


@requires(Permission.PUBLISH)
@require_POST
def disconnect(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    connecting.disconnect(get_object_or_404(course.connections, pk=pk))
    return back(request)


@require_POST
def unlink(request: HttpRequest, pk: int) -> HttpResponse:
    user = user_of(request)
    identity = get_object_or_404(user.lti_users, pk=pk)  # type: ignore[attr-defined]
    visits.unlink_account(identity)
    return back(request)

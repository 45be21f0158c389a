"""What a platform opens, mostly in a frame. These pages get no session cookie, and need none."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from django import forms
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from kcportal.common.errors import Refused
from kcportal.common.forms import NumbersField, valid
from kcportal.common.framing import for_platforms
from kcportal.lms import protocol, visits
from kcportal.lms.models import Visit

_PROBE = "lti-cookie-probe"


class PickForm(forms.Form):
    publications = NumbersField(required=False)


def _from_a_platform(view: Callable[..., HttpResponse]) -> Any:
    @wraps(view)
    def answered(request: HttpRequest, **parts: Any) -> HttpResponse:
        try:
            return view(request, **parts)
        except Refused as reason:
            return _page("publishing/gone.html", status=403, reason=reason)

    return login_not_required(csrf_exempt(never_cache(for_platforms(answered))))


def _page(template: str, status: int = 200, **context: object) -> HttpResponse:
    return HttpResponse(render_to_string(template, context), status=status)


@_from_a_platform
def login(request: HttpRequest, registration: UUID) -> HttpResponse:
    """Begin a launch.

    A launch needs a cookie. In a frame, a probe finds out whether the browser keeps one.
    """
    if request.headers.get("Sec-Fetch-Dest") != "iframe" or _PROBE in request.COOKIES:
        return protocol.to_the_platform(request, registration)
    parameters = (request.POST or request.GET).copy()
    if parameters.pop("probed", None):
        return _page("lms/new_window.html", address=f"{request.path}?{parameters.urlencode()}")
    response = redirect(f"{request.path}?{parameters.urlencode()}&probed=1")
    is_secure = request.is_secure()
    response.set_cookie(
        _PROBE, "1", 60, request.path, secure=is_secure, samesite="None" if is_secure else None
    )
    return response


@_from_a_platform
@require_POST
def launch(request: HttpRequest) -> HttpResponse:
    checked = protocol.checked_launch(request)
    publication = None if checked.is_deep_link_launch else visits.publication_for(checked)
    if not visits.is_by_an_instructor(checked):
        if not publication:
            raise Refused("Your instructor has not published it, or has withdrawn it.")
        return redirect(publication)
    secret = visits.begin_visit(checked)
    visit = visits.visit_with(secret)
    if visit.deep_linking and visits.course_to_link(visit):
        return picker(visit, secret)
    return _page(
        "lms/welcome.html",
        visit=visit,
        secret=secret,
        publication=publication,
        is_connected=bool(visits.connection_of(visit)),
    )


def picker(visit: Visit, secret: str, is_empty: bool = False) -> HttpResponse:
    course = visits.course_to_link(visit)
    return _page(
        "lms/picker.html",
        secret=secret,
        connected=course,
        is_empty=is_empty,
        publications=course.publications.select_related("topic", "bundle") if course else [],
        takes_several=(visit.deep_linking or {}).get("accept_multiple") in (True, "true"),
    )


@_from_a_platform
@require_POST
def pick(request: HttpRequest) -> HttpResponse:
    secret = request.POST.get("visit", "")
    visit = visits.visit_with(secret)
    if not (visit.deep_linking and (course := visits.course_to_link(visit))):
        raise Refused("You may not link this course's material.")
    chosen = course.publications.filter(pk__in=valid(PickForm(request.POST))["publications"])
    if not chosen:
        return picker(visit, secret, is_empty=True)
    address = str(visit.deep_linking.get("deep_link_return_url"))
    if not address.startswith(("https://", "http://")):
        raise Refused("The platform has not said where the links are to go.")
    token = visits.signed_links(visit, chosen, request.build_absolute_uri(reverse("lms:launch")))
    response = _page("lms/return.html", address=address, token=token)
    # The platform may redirect the form to any of its hosts.
    response._csp_update = {"form-action": ["*"]}  # type: ignore[attr-defined]
    return response

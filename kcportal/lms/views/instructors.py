"""What an instructor does within the platform's frame: connect a course, and pick links."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST

from kcportal.common.errors import Refused
from kcportal.common.forms import NumbersField, valid
from kcportal.courses.access import course_for
from kcportal.courses.models import Course
from kcportal.courses.permissions import Permission
from kcportal.lms import connecting, visits
from kcportal.lms.models import Visit
from kcportal.lms.views.frames import from_a_platform, page


class PickForm(forms.Form):
    publications = NumbersField(required=False)


def page_for(visit: Visit, secret: str) -> HttpResponse:
    """The page with the visitor's next step."""
    course = visits.course_to_link(visit)
    if visit.deep_linking and course:
        return _picker(visit, secret, course)
    connection = visits.connection_of(visit)
    user = visits.vouched_account(visit)
    if user and not connection:
        offer = connecting.offer_for(visit, user)
        if offer.courses:
            return page("lms/offer.html", visit=visit, secret=secret, offer=offer)
    publication = None
    if connection and not visit.deep_linking:
        publication = connection.target_of(visit.link)
    return page(
        "lms/welcome.html",
        visit=visit,
        secret=secret,
        publication=publication,
        is_connected=bool(connection),
    )


@from_a_platform
@require_POST
def resume(request: HttpRequest) -> HttpResponse:
    """The next step, for a frame that waits while its visitor works in another window."""
    secret = request.POST.get("visit", "")
    visit = visits.find_visit(secret)
    return page_for(visit, secret) if visit else HttpResponse(status=204)


@from_a_platform
@require_POST
def choose(request: HttpRequest) -> HttpResponse:
    """Connect a course for a visitor whose account is linked already."""
    secret = request.POST.get("visit", "")
    visit = visits.visit_with(secret)
    if not (user := visits.vouched_account(visit)):
        raise Refused("Open the link again, and sign in to the portal.")
    course = course_for(user, request.POST.get("course", ""), Permission.PUBLISH)
    connecting.connect(visit, user, course)
    return page_for(visit, secret)


@from_a_platform
@require_POST
def pick(request: HttpRequest) -> HttpResponse:
    secret = request.POST.get("visit", "")
    visit = visits.visit_with(secret)
    if not (visit.deep_linking and (course := visits.course_to_link(visit))):
        raise Refused("You may not link this course's material.")
    chosen = course.publications.filter(pk__in=valid(PickForm(request.POST))["publications"])
    if not chosen:
        return _picker(visit, secret, course, is_empty=True)
    address = str(visit.deep_linking.get("deep_link_return_url"))
    if not address.startswith(("https://", "http://")):
        raise Refused("The platform has not said where the links are to go.")
    token = visits.signed_links(visit, chosen, request.build_absolute_uri(reverse("lms:launch")))
    response = page("lms/return.html", address=address, token=token)
    # The platform may redirect the form to any of its hosts.
    response._csp_update = {"form-action": ["*"]}  # type: ignore[attr-defined]
    return response


def _picker(visit: Visit, secret: str, course: Course, is_empty: bool = False) -> HttpResponse:
    return page(
        "lms/picker.html",
        secret=secret,
        connected=course,
        is_empty=is_empty,
        publications=course.publications.select_related("topic", "bundle"),
        takes_several=(visit.deep_linking or {}).get("accept_multiple") in (True, "true"),
    )

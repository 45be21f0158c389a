"""The two steps of a launch, and the proof that one browser took both.

Without that proof, someone could hand their own launch to a colleague, who would link it to their
account. So the browser keeps a secret under the name of the launch's state. It uses the first of
these that works: a partitioned cookie, the platform's storage, or a cookie in a new window.
"""

from urllib.parse import urlsplit
from uuid import UUID

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from kcportal.accounts.secrets import new_secret
from kcportal.common.errors import Refused
from kcportal.lms import protocol, visits
from kcportal.lms.views.frames import from_a_platform, is_from_own_page, page
from kcportal.lms.views.instructors import page_for

_PROBE = "lti-cookie-probe"
_STORAGE = "lti_storage_target"
# Marks the secret of a frame that waits while a new window takes the launch for it.
_OF_A_FRAME = "frame-"


@from_a_platform
def login(request: HttpRequest, registration: UUID) -> HttpResponse:
    """Begin a launch. In a frame, a probe first finds out whether the browser keeps cookies."""
    parameters = (request.POST or request.GET).copy()
    if request.headers.get("Sec-Fetch-Dest") == "iframe" and _PROBE not in request.COOKIES:
        if parameters.pop("probed", None):
            return _without_cookies(request, registration, parameters)
        response = redirect(f"{request.path}?{parameters.urlencode()}&probed=1")
        _keep(request, response, _PROBE, "1", request.path)
        return response
    address = protocol.authorisation_url(request, registration)
    response = redirect(address)
    secret = _secret_from_own_page(request) or new_secret()
    _keep(request, response, _state_in(address), secret, reverse("lms:launch"))
    return response


def _without_cookies(
    request: HttpRequest, registration: UUID, parameters: QueryDict
) -> HttpResponse:
    address = protocol.authorisation_url(request, registration)
    parameters.pop("secret", None)
    response = page(
        "lms/new_window.html",
        parameters=parameters,
        path=request.path,
        secret=_OF_A_FRAME + new_secret(),
        storage=parameters.get(_STORAGE),
        stored_secret=new_secret(),
        state=_state_in(address),
        address=address,
    )
    # The form is redirected to the platform, which may pass it on to any of its hosts.
    response._csp_update = {"form-action": ["*"]}  # type: ignore[attr-defined]
    return response


@from_a_platform
@require_POST
def launch(request: HttpRequest) -> HttpResponse:
    state = request.POST.get("state", "")
    secret = request.COOKIES.get(state) if state.startswith("state-") else None
    secret = secret or _secret_from_own_page(request)
    if not secret:
        if _STORAGE not in request.POST:
            raise Refused(protocol.NOT_VALID)
        address = protocol.claimed_platform(request).auth_url
        return page("lms/from_storage.html", launch=request.POST, address=address)
    checked = protocol.checked_launch(request)
    if not visits.is_by_an_instructor(checked):
        return redirect(visits.publication_for(checked))
    visit = visits.begin_visit(checked, secret)
    if visit.deep_linking and secret.startswith(_OF_A_FRAME):
        return page("lms/go_back.html", visit=visit)  # a platform takes links only from its frame
    return page_for(visit, secret)


def _secret_from_own_page(request: HttpRequest) -> str:
    return request.POST.get("secret", "") if is_from_own_page(request) else ""


def _state_in(address: str) -> str:
    return str(QueryDict(urlsplit(address).query)["state"])


def _keep(request: HttpRequest, response: HttpResponse, name: str, value: str, path: str) -> None:
    """Set a cookie that a frame keeps even where third-party cookies are blocked."""
    response.set_cookie(name, value, protocol.LAUNCH_LIFE, path=path, httponly=True)
    if request.is_secure():
        # Python's cookies have no attribute for `Partitioned` before version 3.14.
        response.cookies[name].update({"secure": "1", "samesite": "None; Partitioned"})

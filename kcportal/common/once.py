"""A form that arrives twice, from a double click or a reload, is carried out once.

Django masks the CSRF token anew for every page. So two requests with the same token, address and
data come from the same form, and no template has to add a token of its own.
"""

import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any, TypeVar

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin

from kcportal.common.http import back
from kcportal.common.models import SentForm

_REMEMBERED_FOR = timedelta(days=1)
_SECONDS_TO_WAIT = 60
_DIGEST = "kcportal.sent_form"

View = TypeVar("View", bound=Callable[..., Any])


def repeatable(view: View) -> View:
    """Mark a view that saves nothing, or that is meant to run again."""
    view.is_repeatable = True  # type: ignore[attr-defined]
    return view


class OnceMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, view: Any, *_: Any) -> HttpResponse | None:
        is_api = getattr(view, "csrf_exempt", False)
        if is_api or getattr(view, "is_repeatable", False):
            return None
        if "csrfmiddlewaretoken" not in request.POST:
            return None
        SentForm.objects.filter(sent_at__lt=timezone.now() - _REMEMBERED_FOR).delete()
        return _claim_or_follow(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> None:
        _forget(request)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        """Remember where a form led.

        A view that has saved something redirects. Any other answer may be asked for again.
        """
        if _DIGEST in request.META and "Location" in response:
            SentForm.objects.filter(pk=request.META[_DIGEST]).update(location=response["Location"])
        else:
            _forget(request)
        return response


def _claim_or_follow(request: HttpRequest) -> HttpResponse | None:
    """Let the first copy of a form through, and redirect later ones.

    None for the first copy. A later one waits for it, and goes where it went.
    """
    digest = _digest_of(request)
    deadline = time.monotonic() + _SECONDS_TO_WAIT
    while time.monotonic() < deadline:
        sent, is_first = SentForm.objects.get_or_create(pk=digest)
        if is_first:
            request.META[_DIGEST] = digest
            return None
        if sent.location:
            messages.info(request, "That was sent twice, and done once.")
            return redirect(sent.location)
        time.sleep(0.1)
    messages.info(request, "That was sent twice, and is still being worked on.")
    return back(request)


def _digest_of(request: HttpRequest) -> str:
    """What identifies a sent form. Keyed, because a form may hold a password."""
    files = [(file.name, file.size) for _, files in request.FILES.lists() for file in files]
    content = repr((request.get_full_path(), list(request.POST.lists()), files))
    return salted_hmac("sent form", content, algorithm="sha256").hexdigest()


def _forget(request: HttpRequest) -> None:
    if digest := request.META.pop(_DIGEST, None):
        SentForm.objects.filter(pk=digest).delete()

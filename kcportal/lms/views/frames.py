"""What the pages in a platform's frame share. They get no session cookie, and need none."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from kcportal.common.errors import Refused
from kcportal.common.framing import for_platforms


def from_a_platform(view: Callable[..., HttpResponse]) -> Any:
    @wraps(view)
    def answered(request: HttpRequest, **parts: Any) -> HttpResponse:
        try:
            return view(request, **parts)
        except Refused as reason:
            return page("publishing/gone.html", status=403, reason=reason)

    return login_not_required(csrf_exempt(never_cache(for_platforms(answered))))


def page(template: str, status: int = 200, **context: object) -> HttpResponse:
    return HttpResponse(render_to_string(template, context), status=status)


def is_from_own_page(request: HttpRequest) -> bool:
    """Whether a page of the portal sent this. A frame has no CSRF cookie to show it with."""
    return request.headers.get("Origin") == f"{request.scheme}://{request.get_host()}"

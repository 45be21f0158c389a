import logging
from collections.abc import Callable

from django.contrib import messages
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from kcportal.common.errors import Refused
from kcportal.common.http import back

logger = logging.getLogger(__name__)


class PageMiddleware:
    """Lets a view simply raise `Refused`: the person gets their page back, with the reason."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, OperationalError):
            logger.error("The database failed on %s: %s", request.path, error)
            return HttpResponse(render_to_string("503.html"), status=503)
        if not isinstance(error, Refused):
            return None
        if request.method == "GET":
            return render(request, "common/refused.html", {"reason": error}, status=409)
        messages.error(request, str(error))
        return back(request)

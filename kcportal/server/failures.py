import sys

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views.defaults import server_error

from kcportal.common.database_errors import DATABASE_OUTAGES


def failure(request: HttpRequest) -> HttpResponse:
    """Django's `handler500`, which also sees what fails in middleware, as reading a session may."""
    if not isinstance(sys.exception(), DATABASE_OUTAGES):
        return server_error(request)
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": "The database is full, busy or out of reach."}, status=503)
    return HttpResponse(render_to_string("503.html"), status=503)

from typing import Any

from django.db import OperationalError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from kcportal.common.errors import Conflict, Refused
from kcportal.recommendations.versions import NoModel


def as_response(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Refused):
        return Response(
            {"detail": str(error)}, 409 if isinstance(error, Conflict | NoModel) else 400
        )
    if isinstance(error, OperationalError):
        return Response({"detail": "The database is full, busy or out of reach."}, 503)
    if isinstance(error, RecursionError):
        return Response({"detail": "The request nests too deeply."}, 400)
    return exception_handler(error, context)

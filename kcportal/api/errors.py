from typing import Any

from django.db import IntegrityError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from kcportal.common.database_errors import as_conflict
from kcportal.common.errors import Conflict, Refused
from kcportal.recommendations.versions import NoModel


def as_response(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, IntegrityError):
        error = as_conflict(error)
    if isinstance(error, Refused):
        return Response(
            {"detail": str(error)}, 409 if isinstance(error, Conflict | NoModel) else 400
        )
    if isinstance(error, RecursionError):
        return Response({"detail": "The request nests too deeply."}, 400)
    return exception_handler(error, context)

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse

from kcportal.jobs.sweeper import unattended_queues


@login_not_required
def health(request: HttpRequest) -> JsonResponse:
    """The health check. It is 503 only without a database, since pages work without workers."""
    try:
        return JsonResponse({"database": True, "workers": not unattended_queues()})
    except DatabaseError:
        return JsonResponse({"database": False}, status=503)

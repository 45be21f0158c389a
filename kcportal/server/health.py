from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse

from kcportal.jobs.sweeper import unattended_queues


@login_not_required
def health(request: HttpRequest) -> JsonResponse:
    """503 only without a database. Pages work without workers, so the process stays in use."""
    try:
        return JsonResponse({"database": True, "workers": not unattended_queues()})
    except DatabaseError:
        return JsonResponse({"database": False}, status=503)

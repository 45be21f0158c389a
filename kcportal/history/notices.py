from django.contrib import messages
from django.http import HttpRequest

from kcportal.common.notices import offer_undo
from kcportal.history.models import Change


def announce(request: HttpRequest, change: Change, text: str = "") -> None:
    """Say what a step did, and offer to undo it. A step that changed nothing was not stored."""
    if change.pk:
        offer_undo(request, text or f"{change}.", change.undo_url)
    elif text:
        messages.success(request, text)
    if change.warning:
        messages.warning(request, change.warning)

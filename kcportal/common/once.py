"""A form that creates something is carried out once, however often it arrives.

Its page gives it a random key with `{% once_key %}`. The key is stored in the transaction of the
write, so the two are saved or lost together. Other forms need none: they name the state that they
want, or the one that they saw, and so a second copy changes nothing.
"""

from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from hashlib import sha256
from typing import Any
from uuid import uuid4

from django import template
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.html import format_html

from kcportal.common.models import SentForm

_REMEMBERED_FOR = timedelta(days=1)

View = Callable[..., HttpResponseBase]
register = template.Library()


@register.simple_tag
def once_key() -> str:
    return format_html('<input type="hidden" name="once" value="{}">', uuid4())


def once(view: View) -> View:
    """Send a second copy of a form where the first one led. The view redirects when it saves."""

    @wraps(view)
    def guarded(request: HttpRequest, *arguments: Any, **parts: Any) -> HttpResponseBase:
        if "once" not in request.POST:
            return view(request, *arguments, **parts)
        digest = _digest_of(request)
        with transaction.atomic():
            sent, is_first = SentForm.objects.get_or_create(pk=digest)
            if not is_first:
                messages.info(request, "That was sent twice, and done once.")
                return redirect(sent.location)
            response = view(request, *arguments, **parts)
            if "Location" in response:
                sent.location = response["Location"]
                sent.save()
            else:
                sent.delete()
        return response

    return guarded


def forget_old_forms() -> None:
    SentForm.objects.filter(sent_at__lt=timezone.now() - _REMEMBERED_FOR).delete()


def _digest_of(request: HttpRequest) -> str:
    """A digest of the key and all that came with it. It is keyed, as a password may be among it."""
    content = sha256(repr(list(request.POST.lists())).encode())
    for _, files in request.FILES.lists():
        for file in files:
            for chunk in file.chunks():
                content.update(chunk)
            file.seek(0)
    return salted_hmac("sent form", content.digest(), algorithm="sha256").hexdigest()

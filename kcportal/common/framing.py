from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest
from django.http.response import HttpResponseBase

MAY_BE_FRAMED = "kcportal.may_be_framed"


def for_platforms(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """Marks a page that the registered learning platforms may frame. No one may frame any other."""

    @wraps(view)
    def marked(request: HttpRequest, **parts: Any) -> HttpResponseBase:
        request.META[MAY_BE_FRAMED] = True
        return view(request, **parts)

    return marked

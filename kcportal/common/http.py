from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme


def back(request: HttpRequest) -> HttpResponse:
    """To the page that the request came from."""
    origin = request.headers.get("Referer", "")
    return redirect(origin if url_has_allowed_host_and_scheme(origin, request.get_host()) else "/")


def page_of(request: HttpRequest, items: Any, size: int = 50, parameter: str = "page") -> Page[Any]:
    return Paginator(items, size).get_page(request.GET.get(parameter))

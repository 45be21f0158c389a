from collections.abc import Iterable
from itertools import chain
from mimetypes import guess_type
from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect
from django.utils.http import content_disposition_header, url_has_allowed_host_and_scheme


def back(request: HttpRequest) -> HttpResponse:
    """To the page that the request came from."""
    origin = request.headers.get("Referer", "")
    return redirect(origin if url_has_allowed_host_and_scheme(origin, request.get_host()) else "/")


def page_of(request: HttpRequest, items: Any, size: int = 50, parameter: str = "page") -> Page[Any]:
    return Paginator(items, size).get_page(request.GET.get(parameter))


def download(name: str, chunks: Iterable[str | bytes]) -> StreamingHttpResponse:
    """A CSV file gets the byte-order mark without which Excel misreads UTF-8."""
    mark = ["\ufeff"] if name.endswith(".csv") else []
    headers = {"Content-Disposition": content_disposition_header(True, name) or "attachment"}
    kind = guess_type(name)[0] or "application/octet-stream"
    return StreamingHttpResponse(chain(mark, chunks), content_type=kind, headers=headers)

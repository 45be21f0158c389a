from collections.abc import Iterable, Sequence
from itertools import chain
from mimetypes import guess_type
from typing import Any, TypeVar

from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect
from django.utils.http import content_disposition_header, url_has_allowed_host_and_scheme

Item = TypeVar("Item")


def origin_of(request: HttpRequest) -> str:
    """The address of the page that the request came from."""
    origin = request.headers.get("Referer", "")
    return origin if url_has_allowed_host_and_scheme(origin, request.get_host()) else "/"


def back(request: HttpRequest) -> HttpResponse:
    return redirect(origin_of(request))


def page_of(request: HttpRequest, items: Any, size: int = 50, parameter: str = "page") -> Page[Any]:
    return Paginator(items, size).get_page(request.GET.get(parameter))


def with_neighbours(items: Sequence[Item]) -> list[tuple[Item | None, Item, Item | None]]:
    """Each item between the one above it and the one below it, for buttons that move it."""
    return list(zip([None, *items], items, [*items[1:], None], strict=False))


def download(name: str, chunks: Iterable[str | bytes]) -> StreamingHttpResponse:
    """A response that the browser saves.

    A CSV file gets the byte-order mark without which Excel misreads UTF-8.
    """
    mark = ["\ufeff"] if name.endswith(".csv") else []
    headers = {"Content-Disposition": content_disposition_header(True, name) or "attachment"}
    kind = guess_type(name)[0] or "application/octet-stream"
    return StreamingHttpResponse(chain(mark, chunks), content_type=kind, headers=headers)

from django.contrib import messages
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django.utils.html import format_html, format_html_join

from kcportal.common.database_errors import as_conflict
from kcportal.common.errors import Refused
from kcportal.common.http import back


class RefusalMiddleware(MiddlewareMixin):
    """Lets a view simply raise `Refused`: the person gets their page back, with the reason."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, IntegrityError):
            error = as_conflict(error)
        if not isinstance(error, Refused):
            return None
        if request.method == "GET":
            return render(request, "common/refused.html", {"reason": error}, status=409)
        links = format_html_join(" ·", ' <a href="{}">{}</a>', error.links)
        messages.error(request, format_html("{}{}", error, links) if links else str(error))
        return back(request)

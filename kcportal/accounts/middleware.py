from typing import Any

from django.contrib.auth import middleware
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest
from django.shortcuts import render
from django_htmx.http import HttpResponseClientRedirect

from kcportal.accounts.access import user_of
from kcportal.accounts.turns import take_turn
from kcportal.common.http import origin_of


class SignInMiddleware(middleware.LoginRequiredMiddleware):
    """Sends strangers to the sign-in page, and lets everyone else in by turns."""

    def process_view(self, request: HttpRequest, view_func: Any, *parts: Any) -> Any:
        if not getattr(view_func, "login_required", True):
            return None
        if to_sign_in := super().process_view(request, view_func, *parts):
            return to_sign_in
        if not take_turn(user_of(request)):
            return render(request, "429.html", status=429)
        return None

    def handle_no_permission(self, request: HttpRequest, view_func: Any) -> Any:
        """Redirect to the sign-in.

        After a form or a part of a page, signing in leads back to the page that it was on.
        """
        is_partial = "HX-Request" in request.headers
        if request.method == "GET" and not is_partial:
            return super().handle_no_permission(request, view_func)
        response = redirect_to_login(origin_of(request))
        return HttpResponseClientRedirect(response.url) if is_partial else response

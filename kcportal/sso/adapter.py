"""Where allauth hands over: before it would look for an account, or make one."""

import logging
from typing import Any, NoReturn

import requests
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from django.contrib import messages
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from kcportal.accounts.access import user_of
from kcportal.common.errors import Refused
from kcportal.courses.members import invitation_with
from kcportal.sso import actions

logger = logging.getLogger(__name__)

DOWN = "The identity provider cannot be reached. A password of the portal's own still works."
STARTED_AT = "sso.started_at"  # in the session: the page to return to, such as an invitation


class Adapter(DefaultSocialAccountAdapter):
    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> NoReturn:
        try:
            response = _let_in(request, sociallogin.account.extra_data, sociallogin.state)
        except Refused as reason:
            response = turned_away(request, str(reason))
        raise ImmediateHttpResponse(response)

    def on_authentication_error(self, request: HttpRequest, *_: Any, **details: Any) -> NoReturn:
        cause = details.get("exception") or details.get("error")
        logger.warning("Single sign-on failed: %r", cause)
        is_down = isinstance(cause, requests.ConnectionError | requests.Timeout)
        reason = DOWN if is_down else "Single sign-on did not go through."
        raise ImmediateHttpResponse(turned_away(request, reason))


def turned_away(request: HttpRequest, reason: str) -> HttpResponse:
    messages.error(request, reason)
    started_at = request.session.pop(STARTED_AT, "/")
    if request.user.is_authenticated:
        return redirect("accounts:account")
    return redirect("accounts:sign-in" if started_at == "/" else started_at)


def _let_in(request: HttpRequest, told: dict[str, Any], state: dict[str, Any]) -> HttpResponse:
    if "id_token" not in told:
        raise Refused("The provider sent no ID token.")
    # Only the token is checked, so it has the last word on who this is.
    claims = told.get("userinfo", {}) | told["id_token"]
    if state["process"] == "connect" and request.user.is_authenticated:
        actions.link(user_of(request), claims)
        messages.success(request, "You can now use single sign-on.")
        return redirect("accounts:account")
    invitation = invitation_with(state["data"]["invitation"])
    user = actions.account_for(claims, invitation)
    login(request, user, "django.contrib.auth.backends.ModelBackend")
    has_joined = invitation and not invitation_with(state["data"]["invitation"])
    return redirect(invitation.course if invitation and has_joined else state["next"])

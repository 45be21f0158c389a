from contextlib import suppress

from allauth.socialaccount.adapter import get_adapter
from allauth.socialaccount.providers.openid_connect import views as allauth_views
from django.conf import settings
from django.contrib.auth import authenticate
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import Resolver404, resolve
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from kcportal.accounts.access import user_of
from kcportal.common.errors import Refused
from kcportal.common.http import back, origin_of
from kcportal.sso import actions
from kcportal.sso.adapter import DOWN, STARTED_AT, turned_away


@login_not_required
@require_POST
def start(request: HttpRequest) -> HttpResponse:
    """Signs in or, for someone who is signed in, links their account."""
    if not settings.OIDC_ISSUER:
        raise Http404
    if request.user.is_authenticated:
        _require_password(request)
    request.session[STARTED_AT] = origin_of(request)
    after = request.POST.get("next", "")
    is_safe = after.startswith("/") and url_has_allowed_host_and_scheme(after, request.get_host())
    provider = get_adapter().get_provider(request, "oidc")
    try:
        onward: HttpResponseRedirect = provider.redirect(
            request,
            process="connect" if request.user.is_authenticated else "login",
            next_url=after if is_safe else "/",
            data={"invitation": _invitation_at(after)},
        )
    except KeyError:  # what answered is no provider's configuration
        return turned_away(request, DOWN)
    if onward.url.startswith("/"):  # the adapter has turned them away
        return onward
    # The pages' policy lets no form lead to another site, not even by a redirect.
    return render(request, "sso/onward.html", {"address": onward.url})


def _invitation_at(path: str) -> str:
    """The secret of the invitation that someone is on their way to, if they are."""
    with suppress(Resolver404):
        if (page := resolve(path)).view_name == "courses:join":
            return str(page.kwargs["secret"])
    return ""


def _require_password(request: HttpRequest) -> None:
    """Refuse without the account's password.

    A link outlives the session, so finding a browser signed in is not enough to make one.
    """
    username = user_of(request).username
    password = request.POST.get("password", "")
    if not authenticate(request, username=username, password=password):
        raise Refused("That is not your password, so nothing was linked.")


@login_not_required
def callback(request: HttpRequest, provider_id: str) -> HttpResponse:
    response: HttpResponse = allauth_views.callback(request, provider_id)
    return response


@require_POST
def unlink(request: HttpRequest) -> HttpResponse:
    actions.unlink(user_of(request))
    return back(request)

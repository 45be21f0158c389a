from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from kcportal.accounts.access import for_admins, user_of
from kcportal.accounts.actions import (
    change_rights,
    create_account,
    create_token,
    delete_token,
    reset_path,
    undo_links,
    ways_in_of,
)
from kcportal.accounts.forms import NewAccountForm, RightsForm
from kcportal.accounts.models import RightsChange, User
from kcportal.common.forms import NameForm, valid
from kcportal.common.http import back, page_of
from kcportal.common.notices import show_secret
from kcportal.common.once import once


def account(request: HttpRequest) -> HttpResponse:
    form = PasswordChangeForm(user_of(request), request.POST or None)
    form.fields["old_password"].widget.attrs.pop("autofocus")
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, "Your password is changed.")
        return redirect("accounts:account")
    return render(request, "accounts/account.html", {"form": form})


@once
def tokens(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "accounts/tokens.html")
    secret = create_token(user_of(request), valid(NameForm(request.POST))["name"])
    show_secret(request, "Your new token.", secret)
    return redirect("accounts:tokens")


@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    delete_token(get_object_or_404(user_of(request).tokens, pk=pk))
    return redirect("accounts:tokens")


@for_admins
@once
def accounts(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        user = User(**valid(NewAccountForm(request.POST)))
        create_account(user, user_of(request))  # nobody learns its password: the link replaces it
        _show_reset_link(request, user)
        return redirect("accounts:accounts")
    page = page_of(request, User.objects.order_by("username"), size=100)
    ways_in = ways_in_of(list(page))
    forms = (RightsForm(instance=user, auto_id=f"account-{user.pk}-%s") for user in page)
    context = {
        "page": page,
        "rows": [(form, ways_in[form.instance.pk]) for form in forms],
        "form": NewAccountForm(),
    }
    return render(request, "accounts/accounts.html", context)


@for_admins
@require_POST
def change_account(request: HttpRequest, pk: int) -> HttpResponse:
    user = get_object_or_404(User, pk=pk)
    if "reset" in request.POST:
        _show_reset_link(request, user)
    elif "unlink" in request.POST:
        undo_links(user, user_of(request))
        messages.success(request, f"Undid the links and tokens of {user}.")
    else:
        change_rights(user, RightsForm(request.POST).edit(), user_of(request))
        messages.success(request, f"Saved {user}.")
    return back(request)


def _show_reset_link(request: HttpRequest, user: User) -> None:
    link = request.build_absolute_uri(reset_path(user, user_of(request)))
    label = f"Send this link to {user}. It sets their password once, within three days."
    show_secret(request, label, link)
    if user == request.user:
        update_session_auth_hash(request, user)


@for_admins
def rights_log(request: HttpRequest) -> HttpResponse:
    page = page_of(request, RightsChange.objects.select_related("actor", "user"))
    return render(request, "accounts/log.html", {"page": page})

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from kcportal.accounts.access import for_admins, user_of
from kcportal.accounts.actions import create_token, give_new_password, reset_path
from kcportal.accounts.forms import NewAccountForm, RightsForm
from kcportal.accounts.models import User
from kcportal.common.errors import Refused
from kcportal.common.forms import NameForm, valid
from kcportal.common.http import page_of


def account(request: HttpRequest) -> HttpResponse:
    form = PasswordChangeForm(user_of(request), request.POST or None)
    form.fields["old_password"].widget.attrs.pop("autofocus")
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, "Your password is changed.")
        return redirect("accounts:account")
    return render(request, "accounts/account.html", {"form": form})


def tokens(request: HttpRequest) -> HttpResponse:
    secret = None
    if request.method == "POST":
        secret = create_token(user_of(request), valid(NameForm(request.POST))["name"])
    return render(request, "accounts/tokens.html", {"secret": secret})


@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    get_object_or_404(user_of(request).tokens, pk=pk).delete()
    return redirect("accounts:tokens")


@for_admins
def accounts(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return _account_list(request)
    user = User(**valid(NewAccountForm(request.POST)))
    give_new_password(user)  # which nobody learns: the link replaces it
    return _account_list(request, user)


@for_admins
@require_POST
def change_account(request: HttpRequest, pk: int) -> HttpResponse:
    user = get_object_or_404(User, pk=pk)
    if "reset" in request.POST:
        return _account_list(request, user)
    rights = valid(RightsForm(request.POST))
    if user == request.user and not (rights["is_superuser"] and rights["is_active"]):
        raise Refused("You cannot lock yourself out. Ask another admin.")
    User.objects.filter(pk=pk).update(**rights)
    messages.success(request, f"Saved {user}.")
    return redirect("accounts:accounts")


def _account_list(request: HttpRequest, to_reset: User | None = None) -> HttpResponse:
    context = {
        "page": page_of(request, User.objects.order_by("username"), size=200),
        "form": NewAccountForm(),
        "to_reset": to_reset,
        "link": to_reset and request.build_absolute_uri(reset_path(to_reset)),
    }
    return render(request, "accounts/accounts.html", context)

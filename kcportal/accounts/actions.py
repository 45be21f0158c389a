from collections import defaultdict
from typing import Any

from axes.utils import reset as lift_lockout
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db import transaction
from django.db.models import F
from django.urls import reverse
from django.utils.crypto import get_random_string
from django.utils.http import urlsafe_base64_encode

from kcportal.accounts.models import ApiToken, RightsChange, User
from kcportal.accounts.secrets import digest_of, new_secret
from kcportal.accounts.signals import listing_links, was_shut_out
from kcportal.common.edits import Edit
from kcportal.common.errors import Refused

RIGHTS = {
    "is_active": "May sign in",
    "is_instructor": "May create courses",
    "is_superuser": "Admin",
}

_UNAMBIGUOUS = "abcdefghjkmnpqrstuvwxyz23456789"


class ResetLinks(PasswordResetTokenGenerator):
    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        return f"{super()._make_hash_value(user, timestamp)} {user.epoch}"


@transaction.atomic
def create_account(user: User, actor: User | None) -> str:
    """Save a new user with a generated password, which is returned."""
    password = give_new_password(user)
    log_new_account(user, actor)
    return password


def log_new_account(user: User, actor: User | None) -> None:
    rights = ", ".join(label for right, label in RIGHTS.items() if getattr(user, right))
    RightsChange.objects.create(actor=actor, user=user, summary=f"New account: {rights}")


@transaction.atomic
def change_rights(user: User, edit: Edit, actor: User) -> None:
    user = User.objects.select_for_update().get(pk=user.pk)
    edit.check(user, user)
    for right, is_given in edit.changes.items():
        if user == actor and right != "is_instructor" and not is_given:
            raise Refused("You cannot lock yourself out. Ask another admin.")
        if getattr(user, right) != is_given:
            User.objects.filter(pk=user.pk).update(**{right: is_given})
            summary = f"{'Given' if is_given else 'Taken away'}: {RIGHTS[right]}"
            RightsChange.objects.create(actor=actor, user=user, summary=summary)
        if right == "is_active" and not is_given:
            revoke_access(user)


def revoke_access(user: User) -> None:
    """End a user's sessions, API tokens and reset links, for good."""
    User.objects.filter(pk=user.pk).update(epoch=F("epoch") + 1)
    user.refresh_from_db(fields=["epoch"])
    user.tokens.all().delete()


def shut_out(user: User) -> None:
    """Close every way into an account but its password."""
    revoke_access(user)
    was_shut_out.send(User, user=user)


@transaction.atomic
def undo_links(user: User, actor: User) -> None:
    RightsChange.objects.create(actor=actor, user=user, summary="No more links or API tokens")
    shut_out(user)


def ways_in_of(users: list[User]) -> dict[int, list[str]]:
    """Return each account's links and tokens, by the account's number."""
    found: dict[int, list[str]] = defaultdict(list)
    answers: list[tuple[object, Any]] = [*listing_links.send(User, users=users)]
    for _, links in answers:
        for user, label in links:
            found[user].append(label)
    for token in ApiToken.objects.filter(user__in=users):
        found[token.user_id].append(f"Token “{token}”")
    return found


def give_new_password(user: User) -> str:
    """Saves the user, and signs them out everywhere."""
    password = "-".join(get_random_string(5, _UNAMBIGUOUS) for _ in range(4))
    user.set_password(password)
    user.save()
    shut_out(user)
    lift_lockout(username=user.username)
    return password


@transaction.atomic
def reset_path(user: User, actor: User) -> str:
    """Where the user can choose a password, once. Whoever has it can take the account over."""
    RightsChange.objects.create(actor=actor, user=user, summary="A link to set the password")
    revoke_access(user)
    lift_lockout(username=user.username)
    parts = urlsafe_base64_encode(str(user.pk).encode()), ResetLinks().make_token(user)
    return reverse("accounts:reset", args=parts)


def create_token(user: User, name: str) -> str:
    secret = f"kcp_{new_secret()}"
    user.tokens.create(name=name, digest=digest_of(secret))
    return secret


def delete_token(token: ApiToken) -> None:
    token.delete()


def user_with_token(secret: str) -> User | None:
    return User.objects.filter(tokens__digest=digest_of(secret), is_active=True).first()

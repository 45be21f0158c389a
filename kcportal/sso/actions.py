from collections.abc import Mapping
from itertools import count
from typing import Any

from django.db import transaction
from django.utils.text import slugify

from kcportal.accounts.models import RightsChange, User, username_is_taken
from kcportal.common.errors import Refused
from kcportal.common.text import one_line
from kcportal.courses import members
from kcportal.courses.models import Invitation
from kcportal.sso.models import Identity

Claims = Mapping[str, Any]  # of a checked ID token


def _identity_of(claims: Claims) -> Identity | None:
    return Identity.objects.filter(issuer=claims["iss"], subject=claims["sub"]).first()


@transaction.atomic
def account_for(claims: Claims, invitation: Invitation | None) -> User:
    """The account that a token stands for.

    A university's provider knows its students too, so only an invitation makes an account.
    """
    if identity := _identity_of(claims):
        if not identity.user.is_active:
            raise Refused("This account is disabled. An admin can enable it again.")
        return identity.user
    if not invitation:
        raise Refused(
            "The portal does not know you yet. Open your invitation, or sign in with your "
            "password and link the two under Your account."
        )
    user = User(username=_free_username(claims))
    user.set_unusable_password()
    members.join(invitation, user)
    link(user, claims)
    return user


@transaction.atomic
def link(user: User, claims: Claims) -> None:
    if identity := _identity_of(claims):
        if identity.user != user:
            raise Refused("That sign-in belongs to another account of the portal.")
        return
    known_as = one_line(_name_in(claims) or claims["sub"])[:200]
    user.identities.create(issuer=claims["iss"], subject=claims["sub"], known_as=known_as)
    RightsChange.objects.create(actor=user, user=user, summary=f"May sign in at {claims['iss']}")


@transaction.atomic
def unlink(user: User) -> None:
    if not user.has_usable_password():
        raise Refused("You have no password to sign in with. Ask an admin for a link to set one.")
    user.identities.all().delete()
    RightsChange.objects.create(actor=user, user=user, summary="No more single sign-on")


def _name_in(claims: Claims) -> str:
    given = (claims.get(name) for name in ("preferred_username", "name", "email"))
    return str(next(filter(None, given), ""))


def _free_username(claims: Claims) -> str:
    wanted = _name_in(claims).partition("@")[0]
    stem = slugify(wanted.replace(".", " "), allow_unicode=True)[:100] or "member"
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(name for name in names if not username_is_taken(name))

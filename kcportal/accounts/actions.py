from axes.utils import reset as lift_lockout
from django.contrib.auth.tokens import default_token_generator
from django.urls import reverse
from django.utils.crypto import get_random_string
from django.utils.http import urlsafe_base64_encode

from kcportal.accounts.models import User
from kcportal.accounts.secrets import digest_of, new_secret

_UNAMBIGUOUS = "abcdefghjkmnpqrstuvwxyz23456789"


def give_new_password(user: User) -> str:
    """Saves the user, and signs them out everywhere."""
    password = "-".join(get_random_string(5, _UNAMBIGUOUS) for _ in range(4))
    user.set_password(password)
    user.save()
    lift_lockout(username=user.username)
    return password


def reset_path(user: User) -> str:
    """Where the user can choose a password, once."""
    lift_lockout(username=user.username)
    parts = urlsafe_base64_encode(str(user.pk).encode()), default_token_generator.make_token(user)
    return reverse("accounts:reset", args=parts)


def create_token(user: User, name: str) -> str:
    secret = f"kcp_{new_secret()}"
    user.tokens.create(name=name, digest=digest_of(secret))
    return secret


def user_with_token(secret: str) -> User | None:
    return User.objects.filter(tokens__digest=digest_of(secret), is_active=True).first()

from django.utils.crypto import get_random_string

from kcportal.accounts.models import User

_UNAMBIGUOUS = "abcdefghjkmnpqrstuvwxyz23456789"


def give_new_password(user: User) -> str:
    """Saves the user, and signs them out everywhere."""
    password = "-".join(get_random_string(5, _UNAMBIGUOUS) for _ in range(4))
    user.set_password(password)
    user.save()
    return password

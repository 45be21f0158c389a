from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

from kcportal.accounts.models import User


def user_of(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise PermissionDenied
    return request.user

from typing import Any

from django.core.management.base import CommandParser

from kcportal.accounts.actions import give_new_password
from kcportal.accounts.models import User
from kcportal.common.commands import PortalCommand
from kcportal.common.errors import Refused


class Command(PortalCommand):
    help = "Give an account a freshly generated password, and print it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def handle(self, *, username: str, **_: Any) -> None:
        if not (user := User.objects.filter(username=username).first()):
            raise Refused(f"There is no account called {username}.")
        self.stdout.write(give_new_password(user))

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

from django.core.management.base import CommandParser

from kcportal.accounts.models import User
from kcportal.common.commands import PortalCommand
from kcportal.common.errors import Refused
from kcportal.common.text import folded, one_line
from kcportal.courses.access import may, may_create_courses
from kcportal.courses.actions import create_course
from kcportal.courses.models import Course
from kcportal.courses.permissions import Permission
from kcportal.courses.staging import staging_area


class CourseCommand(PortalCommand):
    """A command about one course.

    Whoever runs a command has the database, and so an admin's rights, unless `--as` is given.
    """

    permission: ClassVar[Permission]
    user: User | None = None

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="COURSE", help="its title, or the name in its address")
        parser.add_argument(
            "--as", dest="username", metavar="USER", help="act with this account's permissions"
        )

    def execute(self, *args: Any, **options: Any) -> str | None:
        self._username = options.get("username")
        return super().execute(*args, **options)

    def find_course(self, name: str) -> Course | None:
        if self._username is not None:
            self.user = User.objects.filter(username=self._username, is_active=True).first()
            if not self.user:
                raise Refused(f"There is no active account called {self._username}.")
        course = self._called(name)
        if course and self.user and not may(self.user, self.permission, course):
            raise Refused(f"{self.user} may not {self.permission.value}.")
        return course

    def _called(self, name: str) -> Course | None:
        if course := Course.objects.filter(slug=name).first():
            return course
        titled = [
            each for each in Course.objects.all() if folded(each.title) == folded(_title(name))
        ]
        if len(titled) > 1:
            slugs = ", ".join(course.slug for course in titled)
            raise Refused(f"Several courses are called {name}; name one of {slugs}.")
        return titled[0] if titled else None

    @contextmanager
    def found_or_created(self, name: str) -> Iterator[Course]:
        """The course to import into. A new one appears only once the import has gone through."""
        if course := self.find_course(name):
            yield course
            return
        if self.user and not may_create_courses(self.user):
            raise Refused(f"{self.user} may not create courses.")
        with staging_area(owner=None) as area:
            yield area
            create_course(_title(name), self.user, staged=area)

    def course(self, name: str) -> Course:
        if not (course := self.find_course(name)):
            raise Refused(f"There is no course called {name}.")
        return course


def _title(name: str) -> str:
    return one_line(name)[:200]

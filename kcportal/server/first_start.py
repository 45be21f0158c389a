"""What `serve` creates when it is missing. Each function returns the sign-ins that it made."""

from django.db import transaction

from kcportal.accounts.actions import give_new_password
from kcportal.accounts.models import User
from kcportal.courses.models import Course, Role
from kcportal.server import demo
from kcportal.server.demo.simulated_class import add_simulated_class

SignIns = dict[str, str]


def ensure_admin() -> SignIns:
    if User.objects.filter(is_superuser=True).exists() or _is_taken("admin"):
        return {}
    return {"admin": give_new_password(User(username="admin", is_superuser=True))}


@transaction.atomic
def ensure_demo() -> tuple[Course, SignIns]:
    if course := Course.objects.filter(title=demo.TITLE).order_by("pk").first():
        return course, {}
    course, sign_ins = demo.create_demo_course(), {}
    add_simulated_class(course)
    for role in Role:
        if not _is_taken(role.value):
            user = User(username=role.value, is_instructor=role == Role.INSTRUCTOR)
            sign_ins[user.username] = give_new_password(user)
            course.memberships.create(user=user, role=role)
    return course, sign_ins


def _is_taken(username: str) -> bool:
    return User.objects.filter(username=username).exists()

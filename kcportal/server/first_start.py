"""What `serve` creates when it is missing. Each function returns the sign-ins that it made."""

from django.db import transaction

from kcportal.accounts.actions import create_account
from kcportal.accounts.models import User, username_is_taken
from kcportal.courses.members import add_member
from kcportal.courses.models import Course, Role
from kcportal.publishing.actions import publish
from kcportal.server import demo
from kcportal.server.demo.simulated_class import add_simulated_class

SignIns = dict[str, str]


def ensure_admin() -> SignIns:
    if User.objects.filter(is_superuser=True).exists() or username_is_taken("admin"):
        return {}
    return {"admin": create_account(User(username="admin", is_superuser=True), actor=None)}


@transaction.atomic
def ensure_demo() -> SignIns:
    if Course.objects.filter(title=demo.TITLE).exists():
        return {}
    course = demo.create_demo_course()
    library = demo.create_demo_library()
    sign_ins = {}
    add_simulated_class(course)
    publish(course, bundle=course.bundles.get(name="Best so far"))
    for role in Role:
        if not username_is_taken(role.value):
            user = User(username=role.value, is_instructor=role == Role.INSTRUCTOR)
            sign_ins[user.username] = create_account(user, actor=None)
            add_member(course, user, role, actor=None)
            add_member(library, user, role, actor=None)
    return sign_ins

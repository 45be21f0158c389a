import os

import pytest
from django.test import Client
from hypothesis import settings

from kcportal.accounts.models import User
from kcportal.cli import collect_garbage_less_often
from kcportal.courses.actions import create_course
from kcportal.courses.models import Role
from kcportal.training.actions import train_now
from tests.helpers import command
from tests.portal import Portal
from tests.programs import jsonl
from tests.stack import same_stack_as_the_suite

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")
collect_garbage_less_often()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("KCPORTAL_TESTS_MUST_RUN"):
        report.outcome = "failed"
    return report


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests stay on one worker, and so do all that share the running demo portal."""
    for item in items:
        if item.path.parent.name == "services":
            item.add_marker(pytest.mark.slow)
        uses_portal = "portal" in item.fixturenames and not hasattr(item.module, "portal")
        item.add_marker(pytest.mark.xdist_group("portal" if uses_portal else item.path.stem))
    items.sort(key=lambda item: ("portal" not in item.fixturenames, "services" not in item.nodeid))


@pytest.fixture
def load(db, tmp_path):
    """Import rows into a course by its name."""

    def load(rows, name="cs1"):
        (tmp_path / "rows.jsonl").write_text(jsonl(rows))
        return command("import_course", name, tmp_path / "rows.jsonl")

    return load


@pytest.fixture
def course(db, tmp_path):
    course = create_course("CS1")
    (tmp_path / "course.jsonl").write_text(jsonl())
    command("import_course", "cs1", tmp_path / "course.jsonl")
    course.refresh_from_db()
    return course


@pytest.fixture
def trained(course):
    train_now(course)
    course.refresh_from_db()
    return course


@pytest.fixture
def activities(course):
    return {activity.key: activity for activity in course.activities.all()}


@pytest.fixture
def sign_in(db):
    """A client for a new account, which `.user` gives."""

    def sign_in(name, course=None, role=Role.TA, **fields):
        client = Client()
        fields.setdefault("is_instructor", role == Role.INSTRUCTOR)
        client.user = User.objects.create_user(name, **fields)
        client.force_login(client.user)
        if course:
            course.memberships.create(user=client.user, role=role)
        return client

    return sign_in


@pytest.fixture
def instructor(sign_in, course):
    return sign_in("instructor", course, Role.INSTRUCTOR)


@pytest.fixture
def colleague(sign_in, course):
    return sign_in("colleague", course, Role.INSTRUCTOR)


@pytest.fixture
def ta(sign_in, course):
    return sign_in("ta", course)


@pytest.fixture
def outsider(sign_in):
    return sign_in("outsider")


@pytest.fixture
def admin(sign_in):
    return sign_in("admin", is_superuser=True)


@pytest.fixture(scope="session")
def portal(tmp_path_factory):
    """`serve --demo`, with its real web server and workers."""
    with (
        same_stack_as_the_suite() as stack,
        Portal(tmp_path_factory.mktemp("portal"), **stack).serving("--demo") as running,
    ):
        yield running

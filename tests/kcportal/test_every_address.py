"""Every address, as every role, with this course's numbers and with another's."""

from contextlib import contextmanager
from copy import deepcopy

import pytest
from django.apps import apps
from django.contrib.messages import ERROR, get_messages
from django.db import connection, reset_queries, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from lti_tool.models import LtiUser

from kcportal.accounts.models import ApiToken
from kcportal.audits.models import Assignment
from kcportal.courses.models import Course
from kcportal.preparing.actions import choose
from tests.kcportal.addresses import ROLES, ROUTES, RULES, address, is_in_course
from tests.kcportal.world import build_world
from tests.kcportal.writes import PASSWORD, board_bodies, write_to

MARKUP = "<x-mark a='\">"
THEIRS = "Confidential"
WRITES = ("INSERT", "UPDATE", "DELETE")
MEMBERS_JOINING = [("courses:join", "ta"), ("courses:join", "instructor")]


@pytest.fixture
def worlds(load, sign_in):
    judge = sign_in("judge", password=PASSWORD).user
    theirs = build_world(load, "theirs", THEIRS, judge)
    return build_world(load, "ours", MARKUP, judge), theirs


def client_for(role, sign_in, ours):
    if role == "anonymous":
        return Client()
    course = Course.objects.get(slug="ours") if role in ("ta", "instructor") else None
    client = sign_in(role, course, role, is_superuser=role == "admin", password=PASSWORD)
    Assignment.objects.update(judge=client.user)
    LtiUser.objects.filter(registration__name=MARKUP).update(auth_user=client.user)
    ApiToken.objects.filter(name=MARKUP).update(user=client.user)
    if role in ("ta", "instructor", "admin"):  # people undo and take back only their own choices
        world = Course.objects.get(slug="ours")
        choose(client.user, world.activities.get(key="unsolved"), None)
        ours["choice"] = world.changes.first().pk
    return client


def body_for(name, method, things):
    return (
        {"activities": [things["loose"]]}
        if method == "get"
        else write_to(name, method, things).body
    )


def requests_to(name):
    """Each method that the address takes, with the least role that may use it."""
    reader, writer, *_ = RULES[name]
    methods = getattr(ROUTES[name][1], "actions", ["post"])
    alike = ("get", "head", "put") if "patch" in methods else ("get", "head")
    writes = [method for method in methods if method not in alike]
    assert writer or not hasattr(ROUTES[name][1], "actions") or not writes, f"{name} can write"
    return [("get", reader)] * bool(reader) + [(method, writer) for method in writes if writer]


@contextmanager
def sending(client, method, path, body):
    is_json = "/api/" in path and method != "get" and "files" not in body
    as_json = {"content_type": "application/json"} if is_json else {}
    cookies = deepcopy(client.cookies)
    with transaction.atomic():
        if path.startswith("/reset/"):
            path = client.get(path).url  # which moves the token into the session
        try:
            yield getattr(client, method)(path, body, **as_json)
        finally:
            client.cookies = cookies
        transaction.set_rollback(True)


def rows_of(table):
    model = next(model for model in apps.get_models() if model.__name__ == table)
    return list(model._base_manager.order_by("pk").values())


def text_of(response):
    return response.getvalue().decode(errors="replace")


def rows_that_touch(things):
    """Every row of the database that points at one of a course's things."""
    course = Course.objects.get(slug=things["slug"])
    owned = {Course: [course.pk]} | {
        link.related_model: list(
            link.related_model.objects.filter(course=course).values_list("pk", flat=True)
        )
        for link in Course._meta.related_objects
    }
    return [
        list(
            model._base_manager.filter(**{f"{field.name}__in": owned[field.related_model]})
            .order_by("pk")
            .values()
        )
        for model in apps.get_models()
        for field in model._meta.fields
        if field.related_model in owned
    ]


def test_every_address_has_a_rule():
    assert ROUTES.keys() == RULES.keys()


def test_every_page_of_a_course_names_its_permission():
    pages = [name for name in ROUTES if is_in_course(name) and not name.startswith("api:")]
    assert [name for name in pages if not hasattr(ROUTES[name][1], "permission")] == []


@pytest.mark.parametrize("role", ROLES)
def test_each_role_gets_what_its_rule_says(worlds, sign_in, role, settings, subtests):
    settings.LLM_URL, settings.LLM_MODEL = "http://127.0.0.1:9/v1", "unused"  # no job is run
    ours = worlds[0]
    client = client_for(role, sign_in, ours)
    for name in RULES:
        for method, least in requests_to(name):
            table = method != "get" and write_to(name, method, ours).table
            before = table and rows_of(table)
            path, body = address(name, "ours", ours), body_for(name, method, ours)
            where = f"{method} {name}"
            with subtests.test(where), sending(client, method, path, body) as response:
                was_written = bool(table) and rows_of(table) != before
                status, text = response.status_code, text_of(response)
                to_sign_in = response.get("Location", "").startswith("/sign-in/?next=")
                if ROLES.index(role) >= ROLES.index(least):
                    assert status in (200, 201, 202, 204, 302)
                    assert ERROR not in [m.level for m in get_messages(response.wsgi_request)]
                    assert was_written or not table or (name, role) in MEMBERS_JOINING
                    assert not to_sign_in
                    assert method != "get" or status == 200 or name == "api:root"
                elif was_written:
                    pytest.fail(f"{where} was carried out")
                elif role == "anonymous":
                    assert to_sign_in or status == 401
                else:
                    assert status == (404 if role == "outsider" and is_in_course(name) else 403)
                if response.get("Content-Type", "").startswith(("text/html", "image/svg")):
                    assert "<x-mark" not in text
                    assert "default-src 'self'" in response["Content-Security-Policy"]
                assert role == "admin" or THEIRS not in text


def test_another_courses_numbers_reach_nothing_of_it(worlds, sign_in, subtests):
    ours, theirs = worlds
    client = client_for("instructor", sign_in, ours)
    before = rows_that_touch(theirs)
    for name in filter(is_in_course, RULES):
        for method, _ in requests_to(name):
            trials = [
                (theirs, body_for(name, method, ours)),
                (ours, body_for(name, method, theirs)),
            ]
            if name.startswith("bundles:") and method != "get":
                trials += [(ours, body) for body in board_bodies(theirs)]
            for in_path, body in trials:
                path = address(name, "ours", in_path)
                reset_queries()  # a full log would hide the writes
                with (
                    subtests.test(f"{method} {name}"),
                    CaptureQueriesContext(connection) as queries,
                    sending(client, method, path, body) as response,
                ):
                    assert THEIRS not in text_of(response)
                    if any(query["sql"].startswith(WRITES) for query in queries):
                        assert rows_that_touch(theirs) == before
                    if path != address(name, "ours", ours) and name != "bundles:change":
                        assert response.status_code == 404

"""Every address, as every role, with this course's numbers and with another's."""

import json
from contextlib import contextmanager

import pytest
from django.apps import apps
from django.db import transaction
from django.test import Client

from kcportal.accounts.models import ApiToken
from kcportal.audits.models import Handout
from kcportal.courses.models import Course
from tests.kcportal.addresses import ROLES, ROUTES, RULES, address, is_in_course
from tests.kcportal.world import build_world

MARKUP = "<x-mark a='\">"
THEIRS = "Confidential"


@pytest.fixture
def worlds(load, sign_in):
    judge = sign_in("judge").user
    return build_world(load, "ours", MARKUP, judge), build_world(load, "theirs", THEIRS, judge)


def client_for(role, sign_in):
    if role == "anonymous":
        return Client()
    course = Course.objects.get(slug="ours") if role in ("ta", "instructor") else None
    client = sign_in(role, course, role, is_superuser=role == "admin")
    Handout.objects.update(judge=client.user)
    ApiToken.objects.filter(name=MARKUP).update(user=client.user)
    return client


def bodies(things):
    """Between them, these name something in every field that takes a number."""
    one, other, loose, bundle = (things[n] for n in ("activity", "other", "loose", "bundle"))
    common = {
        "name": "N", "title": "T", "code": "x = 1", "role": "ta", "rating": "good", "ruling": "pin",
        "activity": one, "recommended": other, "first": one, "second": other, "better": loose,
        "activities": [loose], "other": bundle, "etag": "e", "seen": "1 1", "kind": "example",
        "selected": [f"{loose}:"], "offers": json.dumps([[[loose], "N", None]]),
    }  # fmt: skip
    extras = {"bundle": bundle, "target": bundle, "swap": bundle, "topic": things["topic"]}
    verbs = ("", "accept-all", "reject", "create", "move", "topic", "kind", "delete")
    return [common | more | {"do": verb} for more in ({}, extras) for verb in verbs]


def requests_to(name):
    """Each method that the address takes, with the least role that may use it."""
    reader, writer, *_ = RULES[name]
    writes = [
        m for m in getattr(ROUTES[name][1], "actions", ["post"]) if m not in ("get", "head", "put")
    ]
    assert writer or not hasattr(ROUTES[name][1], "actions") or not writes, f"{name} can write"
    return [("get", reader)] * bool(reader) + [(method, writer) for method in writes if writer]


@contextmanager
def sending(client, method, path, body):
    as_json = {"content_type": "application/json"} if "/api/" in path and method != "get" else {}
    cookies = client.cookies.output(header="", attrs=[])
    with transaction.atomic():
        query = {"activities": body["activities"]} if method == "get" else body
        yield getattr(client, method)(path, query, **as_json)
        transaction.set_rollback(True)
    client.cookies.load(cookies.replace("\r\n", ";"))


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
            model._default_manager.filter(**{f"{field.name}__in": owned[field.related_model]})
            .order_by("pk")
            .values()
        )
        for model in apps.get_models()
        for field in model._meta.fields
        if field.related_model in owned
    ]


def test_every_address_has_a_rule():
    assert ROUTES.keys() == RULES.keys()


@pytest.mark.parametrize("role", ROLES)
def test_each_role_gets_what_its_rule_says(worlds, sign_in, role):
    ours, client = worlds[0], client_for(role, sign_in)
    for name in RULES:
        for method, least in requests_to(name):
            with sending(client, method, address(name, "ours", ours), bodies(ours)[0]) as response:
                status, text, where = response.status_code, text_of(response), f"{method} {name}"
                to_sign_in = response.get("Location", "").startswith("/sign-in/?next=")
                if ROLES.index(role) >= ROLES.index(least):
                    assert status in (200, 201, 202, 204, 302, 400, 409, 415), where
                    assert not to_sign_in, where
                    assert method != "get" or status == 200 or name == "api:root", where
                elif role == "anonymous":
                    assert to_sign_in or status == 401, where
                else:
                    assert status == (404 if role == "outsider" and is_in_course(name) else 403), (
                        where
                    )
                if response.get("Content-Type", "").startswith(("text/html", "image/svg")):
                    assert "<x-mark" not in text, where
                    assert "default-src 'self'" in response["Content-Security-Policy"], where
                assert role == "admin" or THEIRS not in text, where


def test_another_courses_numbers_reach_nothing_of_it(worlds, sign_in):
    (ours, theirs), client = worlds, client_for("instructor", sign_in)
    before = rows_that_touch(theirs)
    for name in filter(is_in_course, RULES):
        for method, _ in requests_to(name):
            trials = [
                (theirs, bodies(ours)[0]),
                (ours, bodies(theirs)[0]),
                (ours, bodies(theirs)[8]),
            ]
            trials += [(ours, body) for body in bodies(theirs) if name.startswith("bundles:")]
            for in_path, body in trials:
                path = address(name, "ours", in_path)
                with sending(client, method, path, body) as response:
                    assert THEIRS not in text_of(response), f"{method} {name}"
                    assert method == "get" or rows_that_touch(theirs) == before, f"{method} {name}"
                    if path != address(name, "ours", ours) and name != "bundles:change":
                        assert response.status_code == 404, f"{method} {name}"

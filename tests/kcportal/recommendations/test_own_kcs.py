"""Discovered KCs, an instructor's own, and corrections to any."""

import pytest

from kcportal.accounts.models import User
from kcportal.courses.models import Course
from kcportal.exchange.copying import copy_course
from kcportal.recommendations.catalogue import catalogue_of
from kcportal.recommendations.comparison import compare
from kcportal.recommendations.inventory import inventory
from tests.helpers import OpenForm, command, run_jobs, table, text_of
from tests.programs import TOTAL, course_with_a_plan

KCS = "/courses/cs1/kcs/"
PLANTED = [f"p{n}" for n in range(8)]


@pytest.fixture
def planted(course, load):
    load([{"id": f"p{n}", "code": code} for n, code in enumerate(course_with_a_plan())])
    command("train", "cs1")
    return course


def catalogue(slug="cs1"):
    return catalogue_of(Course.objects.get(slug=slug))


def keys_in(kc):
    return sorted(kc.catalogue.entries[row].key for row in kc.rows)


def holders(slug="cs1"):
    return {h.name: keys_in(h) for h in inventory(catalogue(slug))}


def discovered():
    found = (h for h in inventory(catalogue()) if h.origin == "discovered")
    return next(h.key for h in found if keys_in(h) == PLANTED)


def mark(client, activity, **fields):
    return OpenForm(client, f"{activity.get_absolute_url()}mark/", "#content form.with-aside").send(
        **fields
    )


def test_a_discovered_kc_leads_and_keeps_its_edits_through_training_and_copying(
    instructor, planted, load
):
    OpenForm(instructor, f"{KCS}{discovered()}/", "form.card").send(name="Shifting a letter")
    load([{"id": "more", "code": TOTAL}])
    command("train", "cs1", "--seed", 3)
    pair = planted.activities.filter(key__in=["p0", "p1"])
    assert compare(catalogue(), *pair).leading[0].name == "Shifting a letter"

    copy = copy_course(planted, "Next", User.objects.create_superuser("root"))
    run_jobs()
    assert holders(copy.slug)["Shifting a letter"] == PLANTED


def test_an_own_kc_is_found_at_once_corrected_split_and_deleted(instructor, planted):
    first = planted.activities.get(key="p0")
    start = first.code.split("\n").index("place = ord(sign) - 97") + 1
    page = mark(instructor, first, name="Caesar", lines=[start, start + 1, start + 2])
    assert holders()["Caesar"] == PLANTED
    address, pks = page.request["PATH_INFO"], dict(planted.activities.values_list("key", "pk"))

    instructor.post(f"{address}judge/", {"confirm": pks["p1"]})
    assert text_of(instructor.get(address)).count("Confirmed") == 2
    instructor.post(f"{address}judge/", {"ticked": [pks["p0"]], "name": "Rotating"})
    assert (holders()["Rotating"], holders()["Caesar"]) == (["p0"], PLANTED[1:])

    instructor.post(f"{address}delete/")
    assert "Caesar" not in holders()
    instructor.post(planted.changes.first().undo_url)
    assert "p1" in holders()["Caesar"]


def test_a_kc_is_taken_off_and_added_without_changing_a_score(instructor, trained):
    total, distance, echo = (trained.activities.get(key=k) for k in ("total", "distance", "echo"))
    before = compare(catalogue(), total, distance)
    instructor.post(f"{total.get_absolute_url()}take-off/", {"key": "TOTAL"})
    mark(instructor, echo, key="TOTAL", lines=[3])

    after = compare(catalogue(), total, distance)
    assert holders()["Running total in a loop"] == ["distance", "echo"]
    assert ["TOTAL" in {s.key for s in each.shares} for each in (before, after)] == [True, False]
    assert after.score == pytest.approx(before.score)


def test_copies_of_one_program_take_one_place(trained, load):
    load([{"id": f"copy{n}", "kind": "example", "code": TOTAL + "\n" * n} for n in range(6)])
    listed = [row["recommended"] for row in table("recommend", "cs1", "--activity", "distance")]
    assert sum(key == "total" or key.startswith("copy") for key in listed) == 1
    assert len(listed) > 1

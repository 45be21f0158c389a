"""What people stored with c312e2c opens whole: as a data folder, and as a backup."""

import pytest
import requests

from tests.portal import eventually
from tests.services.client import signed_in
from tests.services.released import FORMS, listed, upgraded


@pytest.fixture(scope="module", params=FORMS)
def api(request, tmp_path_factory):
    with upgraded("c312e2c", request.param, tmp_path_factory.mktemp("released")) as api:
        yield api


@pytest.fixture(scope="module")
def keys(api):
    return {activity["id"]: activity["key"] for activity in listed(api, "activities")}


def test_people_keep_their_passwords_and_roles(api):
    with signed_in(api.portal, "instructor", "released c312e2c") as visitor:
        assert "Role of ta" in visitor.get(f"{api.portal.url}/courses/cs1/people/").text


def test_activities_stay_and_abandoned_rows_go(api, keys):
    staged = "print(Attempt.objects.filter(code__contains='left_behind').count())"

    assert len(keys) == 10
    assert "gone" not in keys.values()
    assert len(api("get", "book/activities/")["results"]) == 4
    eventually(lambda: api.portal.python(staged) == "0")


def test_links_still_work_and_give_no_solution_away(api):
    def page(secret):
        return requests.get(f"{api.portal.url}/s/{secret}/", timeout=30)

    (whole,) = api("get", "cs1/activities/?key=whole-trip")["results"]

    assert [page(f"released-{each}").status_code for each in ("topic", "book")] == [200, 200]
    assert "Sums" in page("released-bundle").text
    assert whole["title"] not in page("released-bundle").text
    assert api("get", "cs1/spoilers/")


def test_verdicts_pins_and_blocks(api, keys):
    verdicts = {keys[each["recommended"]]: each["note"] for each in listed(api, "verdicts")}
    rulings = {
        (frozenset((keys[each["first"]], keys[each["second"]])), each["ruling"])
        for each in listed(api, "decisions")
    }

    assert verdicts == {"echo": "Not the same loop.", "tallest": ""}
    assert rulings == {
        (frozenset(("doubling", "total")), "pin"),
        (frozenset(("distance", "tallest")), "block"),
    }


def test_kcs_and_submissions(api):
    names = {kc["name"] for kc in listed(api, "kcs")}
    (data_set,) = listed(api, "data-sets")
    report = api("get", f"cs1/data-sets/{data_set['id']}/report/")

    assert names >= {"Accumulator", "Asking again"}
    assert (data_set["name"], report["students"]) == ("Spring", 8)


def test_a_history_that_can_still_be_undone(api):
    changes = listed(api, "changes")
    assert len(changes) == 8
    assert {bundle["name"] for bundle in listed(api, "bundles")} == {"Sums", "Best so far"}

    for change in changes:
        if not change["is_undone"]:
            api("post", f"cs1/changes/{change['id']}/undo/")
    assert api("get", "cs1/activities/?key=gone")["results"]

"""What people stored with 29dcfae opens whole: as a data folder, and as a backup."""

import csv
import io
import json

import pytest

from tests.services.client import signed_in
from tests.services.released import FORMS, listed, upgraded


@pytest.fixture(scope="module", params=FORMS)
def api(request, tmp_path_factory):
    with upgraded("29dcfae", request.param, tmp_path_factory.mktemp("released")) as api:
        yield api


@pytest.fixture(scope="module")
def keys(api):
    return {activity["id"]: activity["key"] for activity in listed(api, "activities")}


def bundles(api, keys):
    return [(b["name"], [keys[pk] for pk in b["activities"]]) for b in listed(api, "bundles")]


def test_people_keep_their_passwords_and_roles(api):
    with signed_in(api.portal, "colleague", "released 1.0.0") as visitor:
        assert "Create course" in visitor.get(api.portal.url).text
        people = visitor.get(f"{api.portal.url}/courses/cs1/people/").text
    assert "Role of ta" in people
    assert "Role of instructor" in people


def test_activities_and_topics(api):
    activities = {activity["key"]: activity for activity in listed(api, "activities")}
    topics = [topic["name"] for topic in listed(api, "topics")]

    assert len(activities) == 12
    assert topics == ["Loops", "Input", "Recursion", "Files"]
    assert activities["distance"]["blanks"] == [3]
    assert activities["distance"]["notes"] == {"3": "Adds one leg."}
    assert activities["record"]["blanks"] == [4, 5]
    # Its code was edited under a release that could leave a blank behind.
    assert [key for key in activities if activities[key]["blanks_in_doubt"]] == ["record"]
    assert activities["guests"]["starter"] == "guest = input('Who? ')\n"
    assert activities["java-total"]["title"] == "Übung"


def test_verdicts_pins_and_blocks(api, keys):
    good, wrong = listed(api, "verdicts")
    rulings = {
        (keys[each["first"]], keys[each["second"]], each["ruling"], each["made_by"])
        for each in listed(api, "decisions")
    }

    assert (good["judge"], keys[good["recommended"]], good["is_stale"]) == ("ta", "distance", False)
    assert (wrong["note"], keys[wrong["better"]]) == ("Only the loop is shared.", "guests")
    assert rulings == {
        ("total", "guests", "pin", "instructor"),
        ("distance", "tallest", "block", "instructor"),
    }


def test_kc_edits_apply_to_the_recommendations(api):
    edits = {kc["key"]: kc["edit"] for kc in listed(api, "kcs")}
    (total,) = api("get", "cs1/activities/?key=total")["results"]
    pinned, best, *_ = api("get", f"cs1/activities/{total['id']}/recommendations/")

    assert edits["TOTAL"]["description"] == "Start at zero, then add."
    assert edits["EACH_LOOP"]["merged_into"] == "TOTAL"
    assert edits["OUTPUT"]["ignored"]
    assert (pinned["recommended"]["key"], best["recommended"]["key"]) == ("guests", "distance")
    assert [each["name"] for each in best["contributions"] if each["letter"] == "A"] == [
        "Accumulator"
    ]


def test_submissions_and_what_is_derived(api):
    (data_set,) = listed(api, "data-sets")
    report = api("get", f"cs1/data-sets/{data_set['id']}/report/")
    attempts = api.portal.python("print(Attempt.objects.exclude(code='').count())")

    assert (data_set["name"], report["students"], attempts) == ("Spring", 12, "66")
    assert "expert" in [model["key"] for model in report["models"]]
    assert len(json.loads(api.portal.manage("curriculum_map", "cs1"))["activities"]) == 12


def test_bundles_and_a_history_that_can_still_be_undone(api, keys):
    def proposed():
        output = api.portal.manage("propose_bundles", "cs1", "--format", "csv")
        return {row["activity"] for row in csv.DictReader(io.StringIO(output))}

    changes = listed(api, "changes")
    assert len(changes) == 8
    assert changes[4]["summary"] == "Renamed “Best” to “Best so far”"
    assert changes[4]["author"] == "colleague"
    assert bundles(api, keys) == [
        ("Best so far", ["tallest", "record"]),
        ("Sums", ["total", "distance"]),
    ]
    assert not proposed() >= {"echo", "guests"}

    for change in changes:
        if not change["is_undone"]:
            api("post", f"cs1/changes/{change['id']}/undo/")
    assert bundles(api, keys) == [("Calls itself", ["factorial", "doubling"])]
    assert proposed() >= {"echo", "guests"}
    assert api("get", "cs1/activities/?key=square")["results"][0]["topic"] is None

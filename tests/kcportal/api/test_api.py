import pytest

from tests.helpers import run_jobs
from tests.programs import TOTAL

API = "/api/v1/courses/cs1/"


def post(client, path, body=None):
    return client.post(API + path, body or {}, content_type="application/json")


def test_a_match_gives_contributions_with_their_spans(ta, trained):
    first = post(ta, "match/", {"code": f"\n\n{TOTAL}"}).json()[0]
    assert sum(part["amount"] for part in first["contributions"]) == pytest.approx(first["score"])
    top = next(part for part in first["contributions"] if part["name"] == "Running total in a loop")
    assert [(span["first_line"], span["last_line"]) for span in top["spans"]] == [(3, 5)]
    assert top["letter"] == "A"


def test_from_training_to_a_bundle_and_back(instructor, course):
    assert instructor.get(f"{API}proposals/").status_code == 409
    job = post(instructor, "jobs/train/").json()
    run_jobs()
    assert instructor.get(f"{API}jobs/{job['id']}/").json()["state"] == "done"

    proposal = instructor.get(f"{API}proposals/").json()["results"][0]
    assert (
        post(instructor, "proposals/accept/", proposal).json()["activities"]
        == proposal["activities"]
    )
    assert post(instructor, "proposals/accept/", proposal).status_code == 409
    assert instructor.get(f"{API}activities/", {"unbundled": True}).json()["count"] == 6

    post(instructor, f"changes/{course.changes.get().pk}/undo/")
    assert instructor.get(f"{API}bundles/").json()["count"] == 0


def test_an_update_from_an_old_revision_is_a_conflict(instructor):
    made = post(
        instructor, "activities/", {"title": "T", "code": "int x = 1;", "topic": "New"}
    ).json()
    assert (made["language"], made["topic"]) == ("java", "New")
    change = f"{API}activities/{made['id']}/", {"title": "U", "revision": 1}, "application/json"
    assert [instructor.patch(*change).status_code for _ in range(2)] == [200, 409]


@pytest.mark.parametrize("body", ["[" * 100_000, '{"code": "%s"}' % ("x" * 9_000_000)], ids=len)
def test_a_body_past_the_limits_is_refused(ta, trained, body):
    assert ta.post(f"{API}match/", body, "application/json").status_code == 400


def test_the_docs_lead_to_the_sign_in_and_back_to_the_portal(client, ta):
    assert client.get("/api/v1/docs/").url == "/sign-in/?next=/api/v1/docs/"
    assert "← KC Portal" in ta.get("/api/v1/docs/").text

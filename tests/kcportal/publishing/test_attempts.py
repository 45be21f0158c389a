"""Help with a student's own attempt."""

import pytest
from bs4 import BeautifulSoup
from django.apps import apps
from django.test import Client

from kcportal.courses.activities import change_activities
from kcportal.learning.actions import save_submissions
from kcportal.learning.reading import Submissions
from kcportal.learning.reading.events import Event
from kcportal.publishing import attempts
from kcportal.publishing.actions import publish, set_terms
from tests.helpers import OpenForm, secret_in, text_of
from tests.programs import ROWS

SOLUTION = ROWS[1]["code"]
OVERWRITES = SOLUTION.replace("km = km + leg", "km = leg")


@pytest.fixture
def link(trained):
    return publish(trained, helps_with_attempts=True)


@pytest.fixture
def ask(link, activities):
    def ask(code, challenge=activities["distance"]):
        return Client().post(f"/hint/{link.secret}/{challenge.pk}/", {"code": code})

    return ask


def hint_in(response):
    return " ".join(BeautifulSoup(response.text, "html.parser").select_one(".hinted").text.split())


def test_a_student_gets_the_line_the_misconception_and_an_example(link, activities):
    address = f"{link.get_absolute_url()}?activity={activities['distance'].pk}"
    form = OpenForm(Client(), address, f"#activity-{activities['distance'].pk} form.attempt")
    page = form.send(code=OVERWRITES)
    line = OVERWRITES.split("\n").index("    km = leg") + 1
    assert f"If it fails, look at line {line}. This may be the trouble: Overwriting" in hint_in(
        page
    )
    assert "An example shows this step" in hint_in(page)
    assert "km + leg" not in text_of(page)
    assert not page.cookies


@pytest.mark.parametrize("code", [SOLUTION, "print(sum([3, 4]))"])
def test_it_says_when_it_is_unsure_and_never_that_a_program_is_right(ask, code):
    assert hint_in(ask(code)).startswith("The portal has no hint that it is sure of.")


def test_a_program_that_only_differs_may_be_right_and_is_not_counted(ask, trained):
    assert hint_in(ask(OVERWRITES)).startswith("Your program may be right.")
    assert not trained.sightings.exists()


def test_only_a_count_is_stored_and_it_joins_what_to_reteach(ask, instructor):
    for _ in range(2):
        hint = hint_in(
            ask("for leg in [1, 2]:\n    km = 0\n    km += leg\nprint(km)  # by Someone")
        )
        assert hint.startswith("Look at line")
    rows = [list(model._base_manager.values()) for model in apps.get_models()]
    assert "Someone" not in str(rows)
    text = text_of(instructor.get("/courses/cs1/students/"))
    assert "Reteach A total that starts again in every round, with Total" in text
    assert "Given as a hint 2 times" in text


def test_a_linked_classs_solutions_count_too(ask, trained, load):
    load([{"id": "half", "kind": "challenge", "statement": "Halve the sum.", "code": ""}])
    challenge = trained.activities.get(key="half")
    attempt = "def half(a, b):\n    return a + b / 2"
    assert "no hint" in hint_in(ask(attempt, challenge))
    passing = Event("s", "half", None, 0, True, "def half(x, y):\n    return (x + y) / 2")
    save_submissions(trained, "Class", Submissions([passing]))
    assert "Missing brackets" in hint_in(ask(attempt, challenge))


def test_a_name_that_the_task_gives_is_not_undefined(ask, trained, load):
    load([{"id": "sum", "kind": "challenge", "statement": "`prices` is given.", "code": ""}])
    challenge = trained.activities.get(key="sum")
    assert "no hint" in hint_in(ask("print(sum(prices))", challenge))
    assert "never defined" in hint_in(ask("print(sum(pirces))", challenge))


def test_hints_are_given_only_where_they_are_switched_on(ask, link, trained, activities):
    assert ask(OVERWRITES, activities["total"]).status_code == 404
    change_activities(trained, trained.activities.filter(key="distance"), hold="test")
    assert ask(OVERWRITES).status_code == 404
    change_activities(trained, trained.activities.filter(key="distance"), hold="")
    set_terms(link, helps_with_attempts=False)
    assert ask(OVERWRITES).status_code == 404
    assert "Help with my attempt" not in Client().get(f"{link.get_absolute_url()}?part=1").text


def test_too_much_is_refused_and_the_program_is_kept(ask, monkeypatch):
    long = ask("x = 1\n" * 301)
    assert (long.status_code, long.text.count("x = 1")) == (400, 301)
    monkeypatch.setattr(attempts._attempts, "per_minute", 0)
    assert ask(OVERWRITES).status_code == 429


def test_an_autograders_token_gets_hints_and_nothing_else(instructor, link):
    page = "/courses/cs1/publish/"
    token = secret_in(OpenForm(instructor, page, "form[action$='token/']").send())
    grader = Client(headers={"Authorization": f"Bearer {token}"})

    def hint(client=grader):
        body = {"challenge": "distance", "code": OVERWRITES, "has_failed": True}
        return client.post("/api/v1/hints/", body, "application/json")

    assert hint().json()["name"] == "Overwriting instead of accumulating"
    assert hint().json()["text"].startswith("Look at line")
    assert grader.get("/api/v1/courses/cs1/activities/").status_code == 401
    assert hint(instructor).status_code == 401
    OpenForm(instructor, page, "form[action$='token/']").send(revoke=1)
    assert hint().status_code == 401

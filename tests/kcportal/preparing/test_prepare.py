"""Choosing help, and what a choice does."""

import pytest
from bs4 import BeautifulSoup
from django.test import Client

from kcportal.bundles.proposals import Proposer
from kcportal.courses.activities import change_activities
from kcportal.evaluation.judgements import LabelledPair, to_learn_from
from kcportal.exchange.copying import copy_course
from kcportal.history.deletion import delete_activities
from kcportal.history.undoing import undo
from kcportal.preparing.actions import choose
from kcportal.publishing.actions import publish
from kcportal.recommendations.catalogue import catalogue_of
from kcportal.recommendations.decisions import decide
from kcportal.recommendations.ranking import recommend
from kcportal.training.actions import train_now
from tests.helpers import OpenForm, hints, text_of
from tests.programs import ROWS

PAGE = "/courses/cs1/prepare/"
API = "/api/v1/courses/cs1/help/"


@pytest.fixture
def distance(trained, activities):
    return activities["distance"]


def page_of(client, challenge, query=""):
    return client.get(f"{PAGE}?challenge={challenge.pk}{query}")


def offered(response):
    return [each.text.strip() for each in soup_of(response).select(".candidates h3")]


def soup_of(response):
    return BeautifulSoup(response.text, "html.parser")


def press(client, challenge, key, query="", page=None):
    """Send what the button with this key sends."""
    soup = soup_of(page or page_of(client, challenge, query))
    button = soup.select_one(f"[data-key~='{key}']")
    form = button.find_parent("form") or soup.select_one("#choice")
    controls = [*form.select("input[name]"), *soup.select(f"input[form='{form.get('id')}']")]
    data = {button.get("name", "button"): [button.get("value", "")]}
    for control in controls:
        data.setdefault(control["name"], []).append(control["value"])
    return client.post(form["action"], data, headers={"Referer": PAGE}, follow=True)


def answer(publication, challenge, event, times=1):
    address = f"{publication.get_absolute_url()}?activity={challenge.pk}"
    form = OpenForm(Client(), address, f"#activity-{challenge.pk} form")
    form.action = address
    return [form.send(event=event) for _ in range(times)][-1]


def test_enter_takes_the_first_example_and_students_get_it_at_once(instructor, distance):
    publication = publish(distance.course)
    address = f"{publication.get_absolute_url()}?activity={distance.pk}"
    assert "by a program" in text_of(Client().get(address))
    assert offered(page_of(instructor, distance))[0] == "Total"

    assert "1 of 2 prepared" in text_of(press(instructor, distance, "enter"))
    assert hints(publication, distance) == ["Total"]
    help = soup_of(Client().get(address)).select_one(f"#activity-{distance.pk} .stuck")
    said = " ".join(help.get_text().split())
    assert "the example that your instructor chose" in said
    assert "Running total in a loop. It shows how to" in said
    assert help.select(".in-A")


def test_a_search_finds_another_and_undo_returns_to_the_challenge(instructor, distance):
    publication = publish(distance.course)
    assert offered(page_of(instructor, distance, "&q=echo")) == ["Echo"]
    after = press(instructor, distance, "1", "&q=echo")
    assert hints(publication, distance) == ["Echo"]
    assert offered(page_of(instructor, distance))[0] == "Echo"

    back = press(instructor, distance, "u", page=after)
    assert f"challenge={distance.pk}" in back["HX-Replace-Url"]
    assert hints(publication, distance)[0] == "Total"


def test_none_fits_is_a_gap_and_students_get_no_suggestion(instructor, distance):
    publication = publish(distance.course)
    press(instructor, distance, "0")
    assert hints(publication, distance) == []
    page = Client().get(f"{publication.get_absolute_url()}?activity={distance.pk}")
    assert "There is no example for this one" in text_of(page)
    findings = text_of(instructor.get("/courses/cs1/attention/"))
    assert "Challenges for which no example fits Distance" in findings
    proposals = Proposer(catalogue_of(distance.course)).propose()
    assert not any({"total", "distance"} <= {e.key for e in p.everyone} for p in proposals)


def test_a_choice_leads_the_list_and_shapes_the_proposals(instructor, distance, activities):
    echo = activities["echo"]
    change_activities(echo.course, echo.course.activities.filter(pk=echo.pk), topic=distance.topic)
    echo.course.refresh_from_db()
    echo.refresh_from_db()

    def mates():
        proposal = Proposer(catalogue_of(echo.course)).holding(distance.pk)
        return {each.key for each in proposal.everyone}

    assert "echo" not in mates()
    choose(instructor.user, distance, echo)
    assert recommend(catalogue_of(echo.course), distance)[0].entry.key == "echo"
    assert "echo" in mates()


def test_the_ranker_learns_what_was_chosen_and_passed_over(instructor, distance, monkeypatch):
    monkeypatch.setattr("kcportal.evaluation.judgements._hash", lambda _: 1)  # none is held out
    first, second, *_ = offered(page_of(instructor, distance))
    press(instructor, distance, "2")
    pk_of = dict(distance.course.activities.values_list("title", "pk"))
    judge = f"choices of user {instructor.user.pk}"
    assert to_learn_from(distance.course) == [
        LabelledPair(distance.pk, pk_of[second], 1, judge),
        LabelledPair(distance.pk, pk_of[first], 0.5, judge),
    ]


def test_a_tas_choice_is_a_suggestion_that_only_instructors_see(instructor, ta, sign_in, distance):
    publication = publish(distance.course, only_chosen_help=True)
    assert "1 of 2 answered" in text_of(press(ta, distance, "1", "&q=echo"))
    assert hints(publication, distance) == []
    assert "Suggested by" not in text_of(page_of(sign_in("second", distance.course), distance))
    assert "1 suggested" in text_of(instructor.get("/courses/cs1/"))
    assert "Suggested by ta" in text_of(page_of(instructor, distance))
    press(instructor, distance, "enter")
    assert hints(publication, distance) == ["Echo"]


def test_a_ta_undoes_only_their_own_choices(instructor, ta, distance):
    course = distance.course
    press(ta, distance, "u", page=press(ta, distance, "1"))
    assert not course.choices.exists()
    press(instructor, distance, "1")
    ta.post(f"{PAGE}undo/{course.changes.first().pk}/")
    assert course.choices.count() == 1


def test_an_old_page_does_not_overrule_a_colleague(instructor, colleague, distance):
    old = page_of(instructor, distance)
    press(colleague, distance, "1")
    assert "has just chosen its help" in text_of(press(instructor, distance, "0", page=old))
    assert distance.course.choices.get().example.key == "total"


def test_the_solution_cannot_be_chosen(course, load, instructor, activities):
    load([ROWS[1] | {"id": "twin", "title": "Twin", "kind": "example", "topic": "Input"}])
    train_now(course)
    distance, twin = activities["distance"], course.activities.get(key="twin")
    assert "Twin" not in offered(page_of(instructor, distance))
    found = page_of(instructor, distance, "&q=twin")
    assert "It holds the solution of this challenge" in text_of(found)
    assert not soup_of(found).select(".candidates button")
    refusal = instructor.put(f"{API}{distance.pk}/", {"example": twin.pk}, "application/json")
    assert refusal.status_code == 400
    assert not course.choices.exists()


@pytest.mark.parametrize("mishap", ["held", "blocked", "deleted", "made a challenge"])
def test_a_chosen_example_goes_with_what_happens_to_it(instructor, distance, activities, mishap):
    course, user, total = distance.course, instructor.user, activities["total"]
    publication = publish(course)
    choose(user, distance, total)
    rows = course.activities.filter(pk=total.pk)
    {
        "held": lambda: change_activities(course, rows, hold="test"),
        "blocked": lambda: decide(distance, total, "block", user),
        "deleted": lambda: delete_activities(course, user, [total.pk]),
        "made a challenge": lambda: change_activities(course, rows, kind="challenge"),
    }[mishap]()
    assert "Total" not in hints(publication, distance)


def test_choices_return_with_an_undo_and_go_into_a_copy(instructor, distance, activities):
    course = distance.course
    choose(instructor.user, distance, activities["total"])
    undo(delete_activities(course, instructor.user, [activities["total"].pk]), instructor.user)
    choice = copy_course(course, "Next term", instructor.user).choices.get()
    assert (choice.challenge.key, choice.example.key) == ("distance", "total")
    assert choice.example.course == choice.challenge.course != course


def test_help_that_did_not_help_goes_back_to_the_top(instructor, trained, activities):
    first, last = trained.activities.filter(kind="challenge", topic=activities["distance"].topic)
    for challenge in (first, last):
        press(instructor, challenge, "1")
    publication = publish(trained)
    topic = f"?topic={first.topic_id}"
    listed = recommend(catalogue_of(trained), last)
    answer(publication, last, "opened", 5)
    answer(publication, last, "helped")
    answer(publication, last, "did_not_help", 2)
    assert "This topic is prepared" in text_of(instructor.get(PAGE + topic))

    assert "Thank you" in text_of(answer(publication, last, "did_not_help"))
    page = instructor.get(PAGE + topic)
    assert "opened 5 times. Did it help? Yes: 1. No: 3." in text_of(page)
    assert instructor.get(API + topic).json()["results"][0]["challenge"] == last.pk
    assert "1 did not help" in text_of(instructor.get("/courses/cs1/"))
    assert recommend(catalogue_of(trained), last) == listed
    assert "This topic is prepared" in text_of(press(instructor, last, "1", page=page))


def test_only_help_that_was_given_is_counted(distance):
    link = publish(distance.course).get_absolute_url()
    assert Client().post(link, {"ticket": "[1, 2]", "event": "helped"}).status_code == 400
    assert not distance.course.tallies.exists()


def test_a_week_is_prepared_and_published_through_the_api(instructor, distance):
    match = instructor.get(f"{API}{distance.pk}/candidates/").json()[0]["match"]
    example = match["recommended"]["id"]
    task = instructor.put(f"{API}{distance.pk}/", {"example": example}, "application/json").json()
    assert task["choice"] == {"example": example, "idea": "TOTAL", "made_by": "instructor"}
    assert instructor.get(f"{API}progress/").json()["results"][0]["chosen"] == 1

    links = "/api/v1/courses/cs1/publications/"
    body = {"topic": distance.topic_id, "only_chosen_help": True}
    link = instructor.post(links, body, "application/json").json()
    warnings = instructor.get(f"{links}{link['id']}/warnings/").json()["results"]
    assert [each["text"] for each in warnings] == [
        "Students get no help for 1 unprepared challenge."
    ]
    sections = instructor.get(f"{links}{link['id']}/lesson/").json()["results"]
    members = [m for section in sections for group in section["groups"] for m in group["members"]]
    help = next(m["help"] for m in members if m["activity"]["id"] == distance.pk)
    assert help["is_chosen"]
    assert help["examples"][0]["activity"]["id"] == example
    assert help["examples"][0]["lines"]


def test_students_can_be_pointed_to_any_idea_of_the_chosen_example(instructor, distance):
    press(instructor, distance, "1")
    form = OpenForm(instructor, f"{PAGE}?challenge={distance.pk}", ".is-chosen form")
    example = distance.course.choices.get().example_id
    assert "does not show that idea" in text_of(form.send(answer=f"{example}:RECURSION"))
    name = soup_of(page_of(instructor, distance)).select(".is-chosen option")[-1]
    form.send(answer=name["value"])
    page = Client().get(f"{publish(distance.course).get_absolute_url()}?activity={distance.pk}")
    assert name.text.strip() in soup_of(page).select_one(f"#activity-{distance.pk} .key").text


def test_more_examples_follow_five_at_a_time_and_an_idea_can_be_searched(instructor, course, load):
    load(
        [
            ROWS[0] | {"id": n, "title": f"Sum {n}", "code": f"{ROWS[0]['code']}x = {n}"}
            for n in range(9)
        ]
    )
    train_now(course)
    distance = course.activities.get(key="distance")
    first, more = (offered(page_of(instructor, distance, f"&batch={n}")) for n in (0, 1))
    assert len({*first, *more}) == 10
    assert offered(page_of(instructor, distance, "&q=recursion")) == ["Factorial"]

import pytest

from kcportal.courses.models import Course, StandIn
from kcportal.courses.stand_ins import offer
from kcportal.exchange.copying import copy_course
from kcportal.learning.actions import delete_data_set, save_submissions
from kcportal.learning.jobs import catch_up_mistakes
from kcportal.learning.reading import Submissions
from kcportal.learning.reading.events import Event
from kcportal.publishing.actions import publish
from kcportal.recommendations.decisions import decide
from kcportal.training.actions import train_now
from tests.helpers import hints, run_jobs, text_of
from tests.kcportal.publishing.students import all_that_students_get

QUEUE = "/courses/cs1/prepare/?topic=unsolved"
STATEMENT = "Add up the costs in the list, and print what is due."
BILL = {"id": "bill", "title": "Bill", "kind": "challenge", "statement": STATEMENT, "code": ""}
SOLUTION = "owed = 0\nfor cost in costs:\n    owed += cost * 3\nprint(owed)"


@pytest.fixture
def bill(course, load):
    load([BILL])
    return course.activities.get(key="bill")


def stand_in(activity):
    activity.refresh_from_db()
    return activity.stand_in_source, activity.stand_in


def pass_it(course, students):
    code = f"# By me\n{SOLUTION}"
    events = [Event(f"s{n}", "bill", None, n, True, code) for n in range(students)]
    data_set, _ = save_submissions(course, "A", Submissions(events))
    catch_up_mistakes(data_set)
    run_jobs()
    return data_set


def test_a_class_lends_its_usual_attempt_for_as_long_as_it_is_there(instructor, ta, course, bill):
    offer(course, StandIn.DRAFT, {bill.pk: "draft = 1"})
    pass_it(course, students=4)
    assert stand_in(bill) == ("draft", "draft = 1")

    data_set = pass_it(course, students=5)
    assert stand_in(bill) == ("class", SOLUTION)
    assert not offer(course, StandIn.DRAFT, {bill.pk: "draft = 2"})
    assert "owed" in text_of(instructor.get(bill.get_absolute_url()))
    assert "owed" not in text_of(ta.get(bill.get_absolute_url()))
    assert not copy_course(course, "Next", instructor.user).activities.exclude(stand_in="").exists()

    delete_data_set(data_set)
    assert stand_in(bill) == ("", "")


def test_only_a_course_that_the_instructor_may_read_lends_its_solution(instructor, bill, load):
    restyled = STATEMENT.replace("costs", "`costs`").replace(", and", "\nand")
    load([BILL | {"statement": restyled, "code": SOLUTION}], "other")

    def found():
        instructor.post("/courses/cs1/solutions/find/")
        run_jobs()
        return stand_in(bill)

    assert found() == ("", "")
    Course.objects.get(slug="other").memberships.create(user=instructor.user, role="ta")
    assert found() == ("course", SOLUTION)
    listed = instructor.get("/api/v1/courses/cs1/stand-ins/").json()["results"]
    assert [(each["key"], each["code"]) for each in listed] == [("bill", SOLUTION)]


def test_the_guard_keeps_back_an_example_that_is_the_stand_in(instructor, course, load, bill):
    def is_published():
        return "cost * 3" in all_that_students_get(instructor, course)["pages"]

    load([BILL | {"bundle": "B"}, {"id": "same", "bundle": "B", "code": SOLUTION}])
    train_now(course)
    assert is_published()
    offer(course, StandIn.DRAFT, {bill.pk: SOLUTION})
    assert not is_published()


def test_the_least_certain_challenge_is_asked_for_first(instructor, course, load):
    sure = {"id": "sure", "topic": "Loops", "statement": "Find the tallest of the heights."}
    vague = {"id": "vague", "topic": "Loops", "statement": "Be original."}
    load([BILL | sure, BILL | vague | {"title": "Free"}, BILL])
    offer(course, StandIn.DRAFT, {course.activities.get(key="bill").pk: "x = 1"})
    train_now(course)
    pages = (instructor.get(f"{QUEUE}&at={at}") for at in range(3))
    assert [page.context["activity"].key for page in pages] == ["vague", "sure", "bill"]


def test_code_that_keeps_nothing_of_the_starter_stands_in_for_nothing(course, load):
    load([BILL | {"starter": "def area(width, height):\n    pass"}])
    bill = course.activities.get(key="bill")
    assert not offer(course, StandIn.DRAFT, {bill.pk: SOLUTION})
    assert offer(course, StandIn.DRAFT, {bill.pk: "def area(w, h):\n    return w * h"})


def test_the_mended_starter_code_is_no_help(instructor, course, load):
    mended = {"id": "mended", "title": "Mended", "code": SOLUTION}
    load([mended, BILL | {"statement": "Fix the errors.", "starter": SOLUTION.replace(":", "")}])
    train_now(course)
    bill = course.activities.get(key="bill")
    decide(bill, course.activities.get(key="mended"), "pin", instructor.user)
    assert "Mended" not in hints(publish(course), bill)

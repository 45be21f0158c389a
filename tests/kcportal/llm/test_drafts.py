import json

import pytest

from kcportal.audits.actions import give_verdict
from kcportal.courses.models import StandIn
from kcportal.courses.stand_ins import offer
from kcportal.llm import consent
from kcportal.publishing.actions import publish
from kcportal.training.actions import train_now
from tests.helpers import OpenForm, command, run_jobs, table, text_of
from tests.kcportal.publishing.students import all_that_students_get, crawl
from tests.programs import ROWS

COURSE = "/courses/cs1/"
API = "/api/v1/courses/cs1/"
UNSOLVED = {"kind": "challenge", "topic": "Input", "code": ""}


@pytest.fixture
def bill(asker, course, load):
    load([UNSOLVED | {"id": "bill", "title": "Bill", "statement": "What is due?", "bundle": "B"}])
    train_now(course)
    return course.activities.get(key="bill")


def draft(instructor):
    instructor.post(f"{COURSE}solutions/find/")
    run_jobs()


def matches(client, activity):
    return client.get(f"{API}activities/{activity.pk}/recommendations/").json()


def test_a_draft_is_matched_by_and_marked_as_a_draft(instructor, ta, endpoint, bill):
    assert "1 of 5 challenges has no solution" in text_of(instructor.get(COURSE))
    assert not any(each["recommended"]["key"] == "total" for each in matches(ta, bill)[:1])
    draft(instructor)

    assert "“Input”" in endpoint.requests[0]["messages"][-1]["content"]
    first = matches(ta, bill)[0]
    assert (first["recommended"]["key"], first["is_by_statement"]) == ("total", False)
    page = text_of(ta.get(bill.get_absolute_url()))
    assert "A language model's draft, in place of a solution" in page
    assert "secret_sum" in page
    assert "1 of those is matched by a draft" in text_of(instructor.get(COURSE))


def test_a_draft_reaches_no_student_and_no_export(instructor, course, bill):
    draft(instructor)
    got = all_that_students_get(instructor, course)
    assert "What is due?" in got["pages"]
    assert not any("secret_sum" in each for each in got.values())
    assert "secret_sum" not in command("export_course", "cs1")
    assert "secret_sum" not in command("export_course", "cs1", "--format", "csv")


def test_a_draft_is_edited_accepted_or_thrown_away(instructor, endpoint, bill):
    def form():
        return OpenForm(instructor, f"{COURSE}prepare/?topic=unsolved", "form:has([name=solution])")

    def stored():
        bill.refresh_from_db()
        return bill.code, bill.stand_in, bill.stand_in_source

    draft(instructor)
    stale = form()
    form().send(do="draft", solution="due = 2")
    assert "just been changed" in text_of(stale.send(do="discard"))
    draft(instructor)
    assert stored() == ("", "due = 2", "edited")

    form().send(do="accept")
    assert stored()[0] == "due = 2"
    instructor.post(bill.course.changes.first().undo_url)
    form().send(do="discard")
    draft(instructor)
    assert stored() == ("", "", "")
    instructor.post(bill.course.changes.first().undo_url)
    assert stored() == ("", "due = 2", "edited")
    assert len(endpoint.requests) == 1


def test_drafting_goes_on_where_it_failed_and_works_in_shifts(
    instructor, endpoint, asker, course, load, monkeypatch
):
    monkeypatch.setattr("kcportal.llm.shifts.SECONDS", 0)
    load([UNSOLVED | {"id": f"u{n}", "statement": f"Task {n}"} for n in range(9)])
    drafted = course.activities.exclude(stand_in="")
    endpoint.faults += [{"status": 401}, {}, {}, {}, {}]
    draft(instructor)
    assert drafted.count() == 4
    assert "refused the portal's key" in text_of(instructor.get(f"{COURSE}prepare/?topic=unsolved"))

    draft(instructor)
    assert (drafted.count(), len(endpoint.requests)) == (9, 10)
    assert "This run gave usable drafts for 5 of 5" in text_of(
        instructor.get(f"{COURSE}prepare/?topic=unsolved")
    )


@pytest.mark.parametrize("code", ["for x in", "", "a = 1\0"])
def test_what_is_no_program_is_no_draft(instructor, endpoint, bill, code):
    endpoint.faults.append({"message": {"content": json.dumps({"code": code})}})
    draft(instructor)
    assert "usable drafts for 0 of 1" in text_of(instructor.get(f"{COURSE}prepare/?topic=unsolved"))


def test_the_test_button_sends_nothing_of_the_course(instructor, endpoint):
    def result():
        instructor.post(f"{COURSE}language-model/test/")
        run_jobs()
        return text_of(instructor.get(f"{COURSE}settings/"))

    assert "It works" in result()
    assert "Loops" not in json.dumps(endpoint.requests)
    endpoint.faults.append({"message": {"content": '{"code": "print(1)"}'}})
    assert "did not solve a simple exercise" in result()


@pytest.fixture
def opinion(instructor, asker, trained, activities):
    """The challenge, and the ranker's first two matches before the model chose the second."""
    challenge = activities["distance"]
    first, second = (
        activities[m["recommended"]["key"]] for m in matches(instructor, challenge)[:2]
    )
    instructor.post(f"{API}second-opinions/")
    run_jobs()
    return challenge, first, second


def test_a_second_opinion_leads_with_its_reason(instructor, opinion):
    challenge, _, second = opinion
    lead = matches(instructor, challenge)[0]
    assert (lead["recommended"]["key"], lead["standing"]) == (second.key, "suggested")
    page = text_of(instructor.get(challenge.get_absolute_url()))
    assert "The language model's choice" in page
    assert "It <b>shows</b> the step." in page
    pages = crawl(publish(second.course).get_absolute_url()).values()
    assert not any("the step" in page.text for page in pages)


@pytest.mark.parametrize("word", ["good for another", "partly", "wrong", "edit", "switch off"])
def test_any_word_of_a_person_outweighs_a_second_opinion(instructor, ta, load, opinion, word):
    challenge, first, second = opinion
    match word:
        case "good for another":
            give_verdict(ta.user, challenge, first, rating="good")
        case "edit":
            load([ROWS[1] | {"statement": "Add the legs."}])
        case "switch off":
            consent.switch_off(challenge.course)
        case _:
            give_verdict(ta.user, challenge, second, rating=word)
    assert matches(instructor, challenge)[0]["recommended"]["key"] == first.key


def test_the_code_of_a_class_is_never_sent(instructor, endpoint, course, load, bill, monkeypatch):
    monkeypatch.setattr("recommender.evaluation.baselines.baselines", lambda *_: {})
    load([{**row, "bundle": f"Pair {at // 2}"} for at, row in enumerate(ROWS)])
    offer(course, StandIn.CLASS, {bill.pk: "pupils_own = 1"})
    instructor.post(f"{API}second-opinions/")
    run_jobs()
    table("evaluate", "cs1", "--baselines")
    sent = json.dumps(endpoint.requests)
    assert "What is due?" in sent
    assert "pupils_own" not in sent

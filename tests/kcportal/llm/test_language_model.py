import json

import pytest

from kcportal.common.errors import Refused
from kcportal.learning.actions import save_submissions
from kcportal.learning.reading import Submissions
from kcportal.learning.reading.events import Event
from kcportal.llm import consent
from kcportal.recommendations.kcs import KcBook
from kcportal.training.actions import train_now
from recommender.evaluation.llm_baselines import Names, _clustered
from tests.helpers import OpenForm, run_jobs, table, text_of
from tests.programs import ROWS, course_with_a_plan

SETTINGS = "/courses/cs1/settings/"


@pytest.fixture
def bundled(course, load, monkeypatch):
    monkeypatch.setattr("recommender.evaluation.baselines.baselines", lambda *_: {})
    load([{**row, "bundle": f"Pair {at // 2}"} for at, row in enumerate(ROWS)])
    train_now(course)
    return course


def rankers():
    return {row["ranker"]: float(row["mrr"]) for row in table("evaluate", "cs1", "--baselines")}


def test_without_an_endpoint_the_settings_say_how_to_get_one(instructor):
    page = text_of(instructor.get(SETTINGS))
    assert "KCPORTAL_LLM_URL" in page
    assert "Switch it on" not in page


def test_nothing_is_sent_until_an_instructor_agrees_to_that_endpoint(
    endpoint, instructor, bundled, settings
):
    save_submissions(bundled, "A", Submissions([Event("s", "total", None, 0, False, "STUDENT")]))
    assert (len(rankers()), endpoint.requests) == (1, [])
    assert "solutions included" in text_of(instructor.get(SETTINGS))
    OpenForm(instructor, SETTINGS, "[action*=language-model]").send(endpoint=consent.endpoint())
    assert rankers() == {"The portal's ranker": 1, "KCGen-KT": 1, "LLM-KCI": 1}
    assert "STUDENT" not in str(endpoint.requests)

    endpoint.requests.clear()
    assert (len(rankers()), endpoint.requests) == (3, [])
    settings.LLM_MODEL = "another"
    assert (len(rankers()), endpoint.requests) == (1, [])


def test_a_failing_ranker_leaves_the_report_and_what_was_answered(
    endpoint, asker, instructor, bundled
):
    endpoint.faults += [{"status": 401, "body": '{"error": {"message": "secret-key"}}'}, {}]
    assert list(rankers()) == ["The portal's ranker"]
    page = text_of(instructor.get("/courses/cs1/quality/"))
    assert "KCGen-KT could not be measured. The endpoint refused the portal's key" in page
    assert "secret-key" not in page
    assert bundled.llm_answers.count() == len(endpoint.requests) - 1
    assert len(rankers()) == 3


@pytest.mark.parametrize("fault", [{"status": 429}, {"status": 503}, {"delay": 2}])
def test_a_passing_fault_is_tried_again(endpoint, asker, settings, fault):
    settings.LLM_TIMEOUT_SECONDS = 1
    endpoint.faults.append(fault)
    assert asker.ask(["Code: while"], Names) == [Names(kcs=["while"])]
    assert len(endpoint.requests) >= 2


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ({"status": 429}, "rate limit"),
        ({"status": 404}, "HTTP 404"),
        ({"body": "<html>", "type": "text/html"}, "not that of an OpenAI-compatible"),
        ({"body": "{}"}, "not that of an OpenAI-compatible"),
    ],
)
def test_a_lasting_fault_is_named_and_not_remembered(endpoint, asker, course, fault, reason):
    endpoint.faults += [fault] * 9
    with pytest.raises(Refused, match=reason):
        asker.ask(["Code: while"], Names)
    assert not course.llm_answers.exists()


@pytest.mark.parametrize(
    "fault",
    [
        {"message": {"content": None, "refusal": "No."}},
        {"message": {"content": "Sure! Here"}},
        {"message": {"content": '{"kcs": 3}'}},
        {"end": "length"},
        {"end": "content_filter"},
        {"status": 400},
    ],
)
def test_an_unusable_answer_costs_one_activity_and_is_asked_for_again(endpoint, asker, fault):
    endpoint.faults.append(fault)
    assert asker.ask(["Code: while", "Code: def"], Names).count(None) == 1
    assert "2 answers, 1 were refusals" in asker.remarks()[0]
    assert None not in asker.ask(["Code: while", "Code: def"], Names)
    assert len(endpoint.requests) == 3


def rejection(**error):
    return {"status": 400, "body": json.dumps({"error": error})}


def test_a_rejection_is_quoted_without_the_key(endpoint, asker):
    endpoint.faults.append(rejection(message="Too long for secret-key"))
    with pytest.raises(Refused, match=r"HTTP 400: “Too long for \[the key\]”"):
        asker.ask(["Code: while"], Names)


@pytest.mark.parametrize("parameter", ["temperature", "max_tokens"])
def test_a_strict_reasoning_model_is_asked_its_own_way_from_then_on(endpoint, asker, parameter):
    endpoint.faults.append(rejection(message="Unsupported", param=parameter))
    assert asker.ask(["Code: while"], Names) == [Names(kcs=["while"])]
    asker.ask(["Code: def"], Names)
    first, *later = endpoint.requests
    assert (first["temperature"], first["max_tokens"]) == (0, 600)
    assert [request["max_completion_tokens"] for request in later] == [8600, 8600]
    assert not any({"temperature", "max_tokens"} & request.keys() for request in later)


def test_a_model_that_spends_its_limit_on_thought_gets_more_once(endpoint, asker):
    endpoint.faults += [{"end": "length", "message": {"content": ""}}] * 3
    assert asker.try_asking(["Code: while"], Names) == [None]
    assert [request["max_tokens"] for request in endpoint.requests] == [600, 8600]


@pytest.mark.parametrize(("embedder", "requests"), [("", 0), ("embedder", 2)])
def test_many_candidates_become_thirty_kcs(endpoint, asker, settings, embedder, requests):
    settings.LLM_EMBEDDING_MODEL = embedder
    names = [f"skill {'x' * (n % 11)} {n}" for n in range(120)]
    clusters = _clustered(names, asker)
    assert (len(clusters), len(endpoint.requests)) == (30, requests)
    assert sorted(name for cluster in clusters for name in cluster) == sorted(names)


def test_a_suggested_name_is_text_and_counts_once_accepted(asker, instructor, course, load):
    load([{"id": n, "code": code} for n, code in enumerate(course_with_a_plan())])
    train_now(course)
    key = next(iter(KcBook(course).discovered))
    page = f"/courses/cs1/kcs/{key}/"
    OpenForm(instructor, page, "[action*=suggestion]").send()
    run_jobs()
    assert "&lt;b&gt;Shifting&lt;/b&gt; a letter" in instructor.get(page).text
    assert not course.kc_edits.exists()
    OpenForm(instructor, page, "[action*=suggestion]").send(accept="<b>Shifting</b> a letter")
    assert KcBook(course).name(key) == "<b>Shifting</b> a letter"

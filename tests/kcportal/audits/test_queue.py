import pytest

from kcportal.audits.actions import give_verdict
from kcportal.audits.queue import next_pair
from kcportal.audits.results import Results, in_full
from kcportal.courses.activities import save_activity
from kcportal.recommendations.decisions import decide
from kcportal.recommendations.models import Source
from kcportal.server.demo import create_demo_course
from kcportal.training.actions import train_now
from recommender.statistics import kappa, proportion
from tests.helpers import OpenForm, table


def judge(course, user, rating="good", random=False, topic=None):
    if assignment := next_pair(course, user, random, topic):
        return give_verdict(user, assignment.activity, assignment.recommended, rating=rating)
    return None


def test_two_judges_share_the_work_apart_from_an_overlap(sign_in):
    course = create_demo_course()
    train_now(course)
    course.refresh_from_db()
    one, other = (sign_in(name, course).user for name in ("one", "other"))
    for _ in range(20):
        first, second = (next_pair(course, user, True, None) for user in (one, other))
        give_verdict(one, first.activity, first.recommended, rating="good")
        give_verdict(other, second.activity, second.recommended, rating="wrong")

    results = Results(course)
    assert 1 <= results.agreement().total <= 10
    assert len(results.pairs) == 40 - results.agreement().total
    assert results.in_order_of_need()[0].is_disputed


def test_a_reload_keeps_the_pair_and_a_skip_passes_it(ta, trained):
    first = ta.get("/courses/cs1/audit/").context["assignment"]
    assert ta.get("/courses/cs1/audit/").context["assignment"] == first
    page = ta.post(f"/courses/cs1/audit/{first.pk}/", {"skip": 1}, follow=True)
    assert page.context["assignment"].pair != first.pair
    assert page.context["previous"] == first


def test_precision_comes_from_the_random_sample_alone(ta, trained):
    judge(trained, ta.user, "wrong")
    assert Results(trained).precision() is None
    while judge(trained, ta.user, random=True):
        pass
    # The draw has reached the doubtful pair by now, so that counts as well.
    precision = Results(trained).precision()
    assert precision.total - precision.hits == 1


def test_the_topic_filter_holds(ta, trained):
    topic = trained.topics.get(name="Recursion")
    verdict = judge(trained, ta.user, random=True, topic=topic)
    assert (verdict.activity.topic, verdict.source) == (topic, Source.RANDOM_IN_TOPIC)
    assert (Results(trained).precision(), Results(trained, topic).precision().total) == (None, 1)


def test_a_verdict_outlives_retraining_and_goes_stale_with_the_code(ta, trained):
    verdict = judge(trained, ta.user)
    train_now(trained)
    assert (in_full(Results(trained).pairs)[0][1][0].model_version, Results(trained).stale) == (
        1,
        0,
    )

    verdict.activity.code += "x = 1\n"
    save_activity(verdict.activity)
    assert (Results(trained).pairs, Results(trained).stale) == ([], 1)


def test_code_that_changed_on_the_screen_is_not_judged(ta, trained):
    context = ta.get("/courses/cs1/audit/").context
    save_activity(context["assignment"].activity)
    ta.post(f"/courses/cs1/audit/{context['assignment'].pk}/", {"rating": "good", "seen": "1 1"})
    assert not trained.verdicts.exists()


def test_a_ta_sees_nobody_elses_verdict(ta, instructor, trained):
    judge(trained, instructor.user)
    assert ta.get("/api/v1/courses/cs1/verdicts/").json()["count"] == 0
    assert instructor.get("/api/v1/courses/cs1/verdicts/").json()["count"] == 1


def test_pins_and_blocks_apply_at_once_everywhere(instructor, trained, activities):
    decide(activities["distance"], activities["total"], "block", instructor.user)
    decide(activities["total"], activities["doubling"], "pin", instructor.user)
    train_now(trained)

    listed = [row["recommended"] for row in table("recommend", "cs1", "--activity", "total")]
    served = instructor.get(
        f"/api/v1/courses/cs1/activities/{activities['total'].pk}/recommendations/"
    ).json()
    assert listed == [match["recommended"]["key"] for match in served]
    assert listed[0] == "doubling"
    assert "distance" not in listed
    assert served[0]["decision"]["made_by"] == "instructor"
    assert "Pinned by instructor" in instructor.get(activities["total"].get_absolute_url()).text


def test_the_statistics_match_textbook_cases():
    assert proportion(8, 10)[2:] == pytest.approx((0.8, 0.497, 0.956), abs=0.001)
    assert kappa([("a", "a"), ("b", "b"), ("a", "b"), ("b", "a")]) == 0
    assert kappa([("a", "a"), ("b", "b")]) == 1


def test_each_of_two_tabs_can_be_answered(ta, trained):
    queries = ("", "?queue=random", f"?topic={trained.topics.last().pk}")
    tabs = [OpenForm(ta, f"/courses/cs1/audit/{query}", "#verdict") for query in queries]
    for tab in tabs:
        assert tab.send(rating="good").status_code == 200
    judged = {verdict.pair for verdict in trained.verdicts.all()}
    assert judged == {assignment.pair for assignment in trained.assignments.filter(is_open=False)}
    assert len(judged) > 1


def test_the_random_queue_passes_over_a_block_and_marks_a_pin(ta, instructor, trained):
    def draw():
        return ta.get("/courses/cs1/audit/?queue=random")

    first = draw().context["assignment"]
    decide(first.activity, first.recommended, "pin", instructor.user)
    assert "Pinned by instructor" in draw().text
    decide(first.activity, first.recommended, "block", instructor.user)
    assert draw().context["assignment"].pair != first.pair

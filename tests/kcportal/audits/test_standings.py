"""A verdict acts on its pair at once, everywhere, and an instructor's word overrules it."""

import pytest

from kcportal.audits.actions import give_verdict
from kcportal.publishing.actions import publish
from kcportal.recommendations.decisions import decide
from kcportal.training.actions import train_now
from tests.helpers import OpenForm, hints, run_jobs, table, text_of
from tests.programs import ROWS


def listed(client, activity):
    """Its matches, which the page, the API and the command have to agree on."""
    address = f"/courses/cs1/activities/{activity.pk}/"
    on_page = [each.right.key for each in client.get(address).context["comparisons"]]
    by_api = client.get(f"/api/v1{address}recommendations/?top=8").json()
    for_all = [
        row for row in table("recommend", "cs1", "--top", 8) if row["activity"] == activity.key
    ]
    assert [match["recommended"]["key"] for match in by_api] == on_page
    assert [row["recommended"] for row in for_all] == on_page
    return on_page


@pytest.fixture
def pair(trained, activities):
    return activities["distance"], activities["total"]


def test_wrong_leaves_help_and_proposals_and_goes_last_for_good(ta, trained, pair):
    distance, total = pair
    link = publish(trained)
    assert (listed(ta, distance)[0], hints(link, distance)[0]) == ("total", "Total")
    give_verdict(ta.user, total, distance, rating="wrong")
    for _ in range(2):
        assert listed(ta, distance)[-1] == "total"
        assert "Total" not in hints(link, distance)
        bundles = {row["activity"]: row["bundle"] for row in table("propose_bundles", "cs1")}
        assert bundles.get("total", "none") != bundles.get("distance")
        train_now(trained)


@pytest.mark.parametrize("is_named", [False, True])
def test_good_or_a_named_better_match_goes_first(ta, trained, pair, activities, is_named):
    distance, total = pair
    if is_named:
        give_verdict(ta.user, distance, total, rating="partly", better=activities["echo"])
    else:
        give_verdict(ta.user, distance, activities["echo"], rating="good")
    assert listed(ta, distance)[:2] == ["echo", "total"]
    assert hints(publish(trained), distance)[0] == "Echo"


def test_one_wrong_outweighs_a_good_and_a_pin_or_block_overrules(ta, instructor, pair):
    distance, total = pair
    give_verdict(instructor.user, *pair, rating="good")
    give_verdict(ta.user, *pair, rating="wrong", note="Not the point")
    assert listed(ta, distance)[-1] == "total"
    decide(*pair, "pin", instructor.user)
    assert listed(ta, distance)[0] == "total"

    address = f"/courses/cs1/activities/{distance.pk}/compare/{total.pk}/"
    for said in ("Good “Total” instructor", "Wrong “Total” ta", "Not the point", "overrules"):
        assert said in text_of(instructor.get(address))
    assert "Good “Total”" not in text_of(ta.get(address))

    give_verdict(ta.user, *pair, rating="good")
    decide(*pair, "block", instructor.user)
    assert "total" not in listed(ta, distance)


def test_a_block_covers_the_copies_of_both(instructor, trained, pair, load):
    load([ROWS[0] | {"id": "total2", "title": "Again"}, ROWS[1] | {"id": "distance2"}])
    run_jobs()
    decide(*pair, "block", instructor.user)
    for challenge in trained.activities.filter(key__startswith="distance"):
        assert not {"total", "total2"} & set(listed(instructor, challenge))
        assert not {"Total", "Again"} & set(hints(publish(trained), challenge))


def test_results_are_filtered_by_verdict(ta, instructor, pair, activities):
    give_verdict(ta.user, *pair, rating="wrong")
    give_verdict(ta.user, activities["record"], activities["tallest"], rating="good")
    page = text_of(instructor.get("/courses/cs1/audit/results/?verdict=wrong"))
    assert ("Distance → Total" in page, "Record → Tallest" in page) == (True, False)


def test_quality_counts_the_verdicts_and_measures_versions_on_the_same(
    ta, trained, pair, activities
):
    give_verdict(ta.user, *pair, rating="wrong")
    give_verdict(ta.user, activities["record"], activities["tallest"], rating="good")
    train_now(trained, seed=1)
    ta.get("/courses/cs1/quality/")
    run_jobs()
    response = ta.get("/courses/cs1/quality/")
    (overruled,) = response.context["gains"].overruled
    assert (overruled.activity.key, overruled.by_the_model.key) == ("distance", "total")
    assert "1 of 2 verdicts said good, 0 partly and 1 wrong" in text_of(response)
    assert text_of(response).count("1 of 1 1 of 1") == 2


def test_back_leads_to_the_pair_that_was_judged_last_in_any_queue(ta, trained):
    def judge(queue):
        address = f"/courses/cs1/audit/?queue={queue}"
        judged = ta.get(address).context["assignment"]
        page = OpenForm(ta, address, "#verdict").send(rating="good")
        return judged, page.context["previous"].pair  # both queues may have handed it out

    judge("doubtful")
    in_sample, previous = judge("random")
    assert ta.get("/courses/cs1/audit/").context["previous"].pair == previous == in_sample.pair
    judged, previous = judge("doubtful")
    assert previous == judged.pair
    assert ta.get(f"/courses/cs1/audit/{judged.pk}/").context["previous"].pair == in_sample.pair


def test_a_better_match_counts_before_its_search_is_answered(ta, trained):
    opened = OpenForm(ta, "/courses/cs1/audit/", "#verdict")
    assert "not saved yet" in text_of(opened.send(rating="wrong", q="no such words"))
    better = trained.activities.exclude(pk__in=trained.assignments.get().pair).last()
    opened.send(rating="wrong", q=better.key)
    assert trained.verdicts.get().better == better

import pytest
from django.core.management import CommandError

from kcportal.recommendations.decisions import decide
from kcportal.server.demo import create_demo_course
from kcportal.training.actions import train_now
from tests.helpers import command, run_jobs, table, text_of
from tests.programs import ROWS


def test_the_demo_course_holds_its_quality_floor(admin):
    course = create_demo_course()
    rows = table("evaluate", course.slug, "--baselines")
    mrr = {(row["ranker"], row["finding"]): float(row["mrr"]) for row in rows}

    assert len(mrr) == 7 * 2
    for sought in ("examples", "challenges"):
        assert mrr["The portal's ranker", sought] >= max(0.95, mrr["Token TF-IDF", sought])
    assert float(rows[0]["ari"]) >= 0.85
    assert "is the first recommendation for" in text_of(
        admin.get(f"/courses/{course.slug}/quality/")
    )


def test_a_course_without_bundles_cannot_be_measured(course):
    with pytest.raises(CommandError, match="no bundles"):
        command("evaluate", "cs1")


@pytest.mark.parametrize("method", ["logic", "paper"])
def test_quality_counts_the_lists_that_people_get(instructor, course, activities, load, method):
    load([{**row, "bundle": f"Pair {at // 2}"} for at, row in enumerate(ROWS)])
    train_now(course, method)
    assert {row["ranker"] for row in table("evaluate", "cs1")} == {"The portal's ranker"}
    decide(activities["total"], activities["distance"], "block", instructor.user)
    decide(activities["echo"], activities["factorial"], "pin", instructor.user)
    assert "out of date" in text_of(instructor.get("/courses/cs1/quality/"))

    run_jobs()
    pair_of = {row["id"]: at // 2 for at, row in enumerate(ROWS)}
    firsts = table("recommend", "cs1", "--top", 1)
    hits = sum(pair_of[row["activity"]] == pair_of[row["recommended"]] for row in firsts)
    page = text_of(instructor.get("/courses/cs1/quality/"))
    assert f"for {hits} of 8 bundled activities" in page
    assert f"model version 1 ({method})" in page
    assert "Not listed" in page
    assert "out of date" not in page

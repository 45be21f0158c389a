import pytest
from django.core.management import CommandError

from kcportal.server.demo import create_demo_course
from tests.helpers import command, table


def test_the_demo_course_holds_its_quality_floor(admin):
    course = create_demo_course()
    rows = table("evaluate", course.slug)
    mrr = {(row["ranker"], row["finding"]): float(row["mrr"]) for row in rows}

    assert len(mrr) == 7 * 2
    for sought in ("examples", "challenges"):
        assert mrr["The portal's ranker", sought] >= max(0.95, mrr["Token TF-IDF", sought])
    assert float(rows[0]["ari"]) >= 0.85
    assert "is the first recommendation for" in admin.get(f"/courses/{course.slug}/quality/").text


def test_a_course_without_bundles_cannot_be_measured(course):
    with pytest.raises(CommandError, match="no bundles"):
        command("evaluate", "cs1")

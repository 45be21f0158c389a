import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from kcportal.training.actions import train_now
from tests.services.client import many_rows


@pytest.mark.parametrize(
    "page",
    [
        "/courses/cs1/activities/",
        "/courses/cs1/activities/{0}/",
        "/courses/cs1/activities/{0}/compare/{1}/",
        "/courses/cs1/audit/",
        "/api/v1/courses/cs1/activities/{0}/recommendations/",
    ],
)
def test_a_larger_course_takes_no_more_queries(ta, trained, load, page):
    def queries():
        address = page.format(*trained.activities.values_list("pk", flat=True))
        ta.get(address)
        with CaptureQueriesContext(connection) as captured:
            assert ta.get(address).status_code == 200
        return len(captured)

    few = queries()
    load(many_rows(40))
    train_now(trained)
    assert queries() <= few

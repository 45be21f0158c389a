import json
from xml.etree import ElementTree

import pytest
from django.core.management import CommandError

from kcportal.courses.models import Course
from kcportal.curriculum.models import shown_map
from kcportal.jobs.sweeper import tidying
from tests.helpers import command, run_jobs
from tests.programs import ROWS

MORE = [{**row, "id": f"more-{row['id']}"} for row in ROWS]


def test_a_small_course_says_so(ta):
    assert "at least 12 activities" in ta.get("/courses/cs1/map/").text
    with pytest.raises(CommandError, match="at least 12"):
        command("curriculum_map", "cs1")


def test_a_later_activity_is_placed_without_drawing_anew(course, load):
    load(MORE)
    before = json.loads(command("curriculum_map", "cs1"))
    load([{"id": "java", "code": "int s = 0; for (int x : xs) s += x; System.out.println(s);"}])
    after = json.loads(command("curriculum_map", "cs1"))

    assert after["cells"] == before["cells"]
    assert after["activities"][-1] == after["activities"][0] | {"id": "java"}


def test_the_papers_set_up_is_available(course, load):
    load(MORE)
    assert len(json.loads(command("curriculum_map", "cs1", "--paper"))["cells"]) == 150
    assert shown_map(course) is None


def test_a_second_course_is_laid_over_only_for_its_members(ta, load):
    load(MORE)
    load([{"code": "with open(name) as f:\n print(f.read())"}], "other")
    tidying.send_robust(None)
    run_jobs()
    assert "sides" not in ta.get("/courses/cs1/map/?other=other").context

    Course.objects.get(slug="other").memberships.create(user=ta.user, role="ta")
    (_, ours), (_, theirs) = ta.get("/courses/cs1/map/?other=other").context["sides"]
    assert "Recursion" in dict(ours)
    assert [*dict(theirs)] == ["Files"]
    picture = ElementTree.fromstring(ta.get("/courses/cs1/map/picture/?colour=topic").getvalue())
    assert len(picture.findall(".//{*}circle")) == 3

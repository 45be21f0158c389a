import json
import re
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup
from django.core.management import CommandError

from kcportal.courses.activities import save_activity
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
    page = BeautifulSoup(ta.get("/courses/cs1/map/?other=other").text, "html.parser")
    (visited,) = (cell for cell in page.select(".map a") if "+1" in cell.text)
    assert "/courses/other/activities/" in ta.get(f"/courses/cs1/map/{visited['href']}").text


def test_the_picture_has_a_key_true_counts_and_a_path_only_on_request(ta, load):
    def picture(query):
        return ElementTree.fromstring(ta.get(f"/courses/cs1/map/picture/?{query}").getvalue())

    load(MORE)
    command("curriculum_map", "cs1")
    assert [len(picture(query).findall(".//{*}circle")) for query in ("", "path=on")] == [0, 3]
    key = picture("colour=topic")[-1]
    assert len({swatch.get("fill") for swatch in key.findall(".//{*}rect")}) == 3
    text = "".join(picture("colour=concept&concept=While loop").itertext())
    with_it = sum(map(int, re.findall(r"(\d+) with it", text)))
    assert with_it == 2 * sum("while" in row["code"] for row in ROWS) > 0


def test_the_table_says_where_a_kc_is_shown_practised_and_last_seen(trained, ta, activities):
    first, _, last = trained.topics.all()
    activities["distance"].topic = last
    save_activity(activities["distance"])
    (row,) = (kc for kc in ta.get("/courses/cs1/map/").context["kcs"] if kc.key == "TOTAL")
    assert (row.first_shown, row.first_practised, row.last_seen) == (first, last, last)

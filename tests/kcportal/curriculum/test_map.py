import json
import re
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup
from django.core.management import CommandError

from kcportal.common.edits import Edit
from kcportal.courses.activities import save_activity
from kcportal.courses.models import Course
from kcportal.curriculum.models import MapVersion, Profile, shown_map
from kcportal.jobs.sweeper import tidy
from kcportal.recommendations.kcs import edit_kc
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


def test_kcs_go_by_the_names_that_the_course_gives_them(course, ta, load):
    load(MORE)
    drawn = json.loads(command("curriculum_map", "cs1"))
    assert set(drawn["concepts"]) == {name for a in drawn["activities"] for name in a["concepts"]}
    assert "Running total in a loop" in ta.get("/courses/cs1/map/?colour=concept").text

    edit_kc(course, ta.user, "TOTAL", Edit({"name": "Adding up"}))
    page = ta.get("/courses/cs1/map/?colour=concept").text
    assert "Adding up" in page
    assert "Running total in a loop" not in page
    assert "TOTAL" not in page


@pytest.mark.parametrize("code", ["pass", "x = 1"])
def test_programs_with_hardly_a_kc_have_a_map(load, code):
    load([{"id": f"n{n}", "code": f"{code}  # {n}"} for n in range(12)], "bare")
    assert len(json.loads(command("curriculum_map", "bare"))["activities"]) == 12


def test_a_map_with_other_columns_is_not_shown_until_it_is_drawn_anew(trained, ta, load):
    def statuses():
        addresses = "/courses/cs1/map/picture/", "/api/v1/courses/cs1/map/"
        return [ta.get(address).status_code for address in addresses]

    load(MORE)
    command("curriculum_map", "cs1")
    MapVersion.objects.update(extractor="older", concepts=["If"], weights=[[[0.0], [1.0]]])
    Profile.objects.update(extractor="older", concepts=["If"])

    assert "atlas" not in ta.get("/courses/cs1/map/?cell=1").context
    assert statuses() == [404, 409]
    run_jobs()
    assert "atlas" in ta.get("/courses/cs1/map/?cell=1").context
    assert statuses() == [200, 200]


def test_the_papers_set_up_is_available(course, load):
    load(MORE)
    assert len(json.loads(command("curriculum_map", "cs1", "--paper"))["cells"]) == 150
    assert shown_map(course) is None


def test_a_second_course_is_laid_over_only_for_its_members(ta, load):
    load(MORE)
    load([{"code": "with open(name) as f:\n print(f.read())"}], "other")
    tidy()
    run_jobs()
    assert "sides" not in ta.get("/courses/cs1/map/?other=other").context

    Course.objects.get(slug="other").memberships.create(user=ta.user, role="ta")
    (_, ours), (_, theirs) = ta.get("/courses/cs1/map/?other=other").context["sides"]
    assert "Recursion" in dict(ours)
    assert [*dict(theirs)] == ["Releasing a resource whatever happens", "Reading and writing files"]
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
    text = "".join(picture("colour=concept&concept=Loop while a condition holds").itertext())
    with_it = sum(map(int, re.findall(r"(\d+) with it", text)))
    assert with_it == 2 * sum("while" in row["code"] for row in ROWS) > 0


def test_the_table_says_where_a_kc_is_shown_practised_and_last_seen(trained, ta, activities):
    first, _, last = trained.topics.all()
    activities["distance"].topic = last
    save_activity(activities["distance"])
    (row,) = (kc for kc in ta.get("/courses/cs1/map/").context["kcs"] if kc.key == "TOTAL")
    assert (row.first_shown, row.first_practised, row.last_seen) == (first, last, last)

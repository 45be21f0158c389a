import csv
import html
import io
import re
import zipfile
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from kcportal.audits.actions import give_verdict
from kcportal.bundles.actions import create_bundle
from kcportal.common.tables import as_text, as_written
from kcportal.courses.actions import move_topic, topics_named
from kcportal.courses.models import Course
from kcportal.recommendations.decisions import decide
from kcportal.training.actions import train_now
from tests.helpers import command
from tests.programs import ROWS

AWKWARD = {
    "id": "=1+1", "title": "'@home", "kind": "challenge", "topic": "-x", "bundle": "A & <B>",
    "statement": "Line\u2028one,\n\"two\"", "code": "@cache\ndef f():\n\treturn 'é'\n",
    "url": "https://example.org/a?b=c", "starter": "+ 1", "blanks": [3], "notes": {"2": "=why"},
}  # fmt: skip


@pytest.mark.parametrize("style", ["jsonl", "csv"])
def test_an_export_imports_again_without_loss(course, load, tmp_path, style):
    load([AWKWARD])
    command("export_course", "cs1", "--format", style, "--output", tmp_path / f"out.{style}")
    command("import_course", "again", tmp_path / f"out.{style}")
    assert command("export_course", "again") == command("export_course", "cs1")
    assert '"notes": {"2": "=why"}' in command("export_course", "again")


@given(st.text("'=+-@\t\r a1"))
def test_no_cell_starts_a_formula_and_each_reads_back(text):
    assert not as_text(text).lstrip(" ").startswith(("=", "+", "-", "@"))
    assert as_written(as_text(text)) == text


@pytest.fixture
def bundled(course, load):
    rows = [{**row, "bundle": "Sums & <more>"} for row in ROWS[:4]]
    rows[1] |= {"blanks": [3], "notes": {"3": "km = km + leg adds"}}
    load(rows)
    train_now(course)
    return course


def test_a_cartridge_has_a_module_for_each_bundle_and_no_solution(instructor, bundled):
    archive = zipfile.ZipFile(io.BytesIO(instructor.get("/courses/cs1/export/imscc/").getvalue()))
    manifest = ElementTree.fromstring(archive.read("imsmanifest.xml"))
    (module,) = manifest.findall(".//{*}organization/{*}item/{*}item")
    files = {r.get("identifier"): r.get("href") for r in manifest.findall(".//{*}resource")}
    pages = [
        archive.read(files[item.get("identifierref")]).decode()
        for item in module.findall("{*}item")
    ]

    assert manifest.tag == "{http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1}manifest"
    assert list(files.values())[:2] == ["pages/total.html", "pages/distance.html"]
    assert module.findtext("{*}title") == "Sums & ‹more›"
    assert "total += price" in pages[0]
    assert "for leg in trip:\n    ________" in pages[1]
    assert "km + leg" not in pages[1]
    assert "jump" not in pages[3]


def test_a_printable_bundle_stands_alone(instructor, bundled):
    address = f"/courses/cs1/export/bundle/{bundled.bundles.get().pk}/"
    plain, solved = (
        instructor.get(address + query).getvalue().decode() for query in ("", "?solutions")
    )
    assert 'class="rail kc-A' in plain
    assert ("jump" in plain, "jump" in solved) == (False, True)
    assert not any(needs in solved for needs in ("<link", "<script", "@import", "url("))


def test_findings_as_csv(instructor, trained, activities):
    def rows(name):
        text = instructor.get(f"/courses/cs1/export/{name}/").getvalue().decode("utf-8-sig")
        return list(csv.DictReader(io.StringIO(text)))

    give_verdict(
        instructor.user, activities["total"], activities["echo"], rating="wrong", note="=A1"
    )
    decide(activities["total"], activities["guests"], "pin", instructor.user)
    assert rows("recommendations")[0].items() > {
        ("recommended", "guests"),
        ("decision", "Pinned by instructor"),
    }
    assert rows("verdicts")[0]["note"] == "'=A1"
    assert [float(row["Recursion"]) > 0 for row in rows("kcs")] == [False] * 6 + [True] * 2


@pytest.mark.parametrize("style", ["jsonl", "csv"])
def test_a_round_trip_keeps_every_order_and_empty_topics(
    instructor, course, activities, tmp_path, style
):
    def outline(course):
        bundles = [
            (b.name, [p.activity.key for p in b.placements.all()]) for b in course.bundles.all()
        ]
        return [topic.name for topic in course.topics.all()], bundles

    for topic in topics_named(course, ["Empty", "Loops", "Recursion"]).values():
        move_topic(course, topic.pk, before=None)
    for keys in (["doubling", "total", "echo"], ["record", "tallest"], ["guests"]):
        create_bundle(course, instructor.user, keys[0], {activities[key].pk: None for key in keys})
    command("export_course", "cs1", "--format", style, "--output", tmp_path / f"out.{style}")
    command("import_course", "again", tmp_path / f"out.{style}")
    assert outline(Course.objects.get(slug="again")) == outline(course)


def test_a_large_cartridge_is_in_teaching_order_without_empty_bundles(instructor, course, load):
    topics = ["Recursion", "Loops"]
    load(
        [
            {"id": n, "title": "Same", "bundle": f"B{n}", "topic": topics[n % 2], "code": "x = 1"}
            for n in range(1_100)
        ]
    )
    course.bundles.create(name="Empty", position=0)
    archive = zipfile.ZipFile(io.BytesIO(instructor.get("/courses/cs1/export/imscc/").getvalue()))
    manifest = ElementTree.fromstring(archive.read("imsmanifest.xml"))
    modules = [
        each.text for each in manifest.findall(".//{*}organization/{*}item/{*}item/{*}title")
    ]

    assert modules == [f"B{n}" for start in (1, 0) for n in range(start, 1_100, 2)]
    assert len(set(archive.namelist())) == 1 + 1_100


def test_a_cartridge_outlives_moodle_which_decodes_entities_after_cleaning(
    instructor, course, load
):
    code = '#include <vector>\nbool f() { return i<n && s == "&lt;<script>go()</script>"; }'
    statement = """[a](https://a.example 'x" onclick="go()')"""
    row = {"id": "v", "title": "<co>", "bundle": "<b>&amp;", "language": "cpp", "kind": "example"}
    load([row | {"code": code, "statement": statement, "url": 'https://a.example/"onclick="go()'}])
    archive = zipfile.ZipFile(io.BytesIO(instructor.get("/courses/cs1/export/imscc/").getvalue()))
    in_moodle = BeautifulSoup(html.unescape(archive.read("pages/co.html").decode()), "html.parser")
    assert in_moodle.pre.get_text() == code
    assert not in_moodle.select("script, co, [onclick]")
    assert not re.search(rb"&lt;|&amp;\w", archive.read("imsmanifest.xml"))

import json

from kcportal.bundles.proposals import Proposer
from kcportal.courses.actions import move_topic
from kcportal.courses.activities import change_activities
from kcportal.courses.models import Course
from kcportal.recommendations.catalogue import catalogue_of
from kcportal.training.actions import train_now
from tests.helpers import command, table, text_of
from tests.programs import DOUBLING, FACTORIAL, ROWS, TALLEST, TOTAL

FILED = f"with open(name) as source:\n    prices = source.readlines()\n{TOTAL}"


def proposer(slug="cs1"):
    course = Course.objects.get(slug=slug)
    train_now(course)
    course.refresh_from_db()
    return Proposer(catalogue_of(course))


def keys(proposer):
    return sorted([member.key for member in each.members] for each in proposer.propose())


def test_a_challenge_joins_only_once_its_kcs_are_taught(course, load):
    load(
        [
            {"id": "filed", "kind": "challenge", "topic": "Files", "code": FILED},
            {"id": "show", "topic": "Files", "code": "with open(p) as f:\n    print(f.read())"},
        ]
    )

    def brought_forward():
        proposals = Proposer(proposer().catalogue, cut=0.05).propose()
        firsts = (each.members[0] for each in proposals if "filed" in [m.key for m in each.members])
        return [first.key for first in firsts]

    course.rejections.create(
        first=course.activities.get(key="filed"), second=course.activities.get(key="show")
    )
    assert brought_forward() == []
    move_topic(course, course.topics.last().pk, course.topics.first().pk)
    filed = course.activities.filter(key="filed")
    change_activities(course, filed, topic=course.topics.get(name="Recursion"))
    assert len(brought_forward()) == 1


def test_a_course_of_examples_gets_proposals_from_easy_to_hard(load):
    longer = {"id": "longer", "topic": "Loops", "code": f"{TOTAL}print(total / len(prices))\n"}
    load([longer, *(row | {"kind": "example"} for row in ROWS)], "examples")
    found = keys(proposer("examples"))
    assert len(found) == 4
    assert next(each for each in found if "total" in each)[-1] == "longer"


def test_a_proposal_is_named_after_what_its_members_share(course, load):
    load([ROWS[6] | {"title": "Counting bacteria"}, ROWS[7] | {"title": "Bacteria in a dish"}])
    names = {each.members[0].key: each.name for each in proposer().propose()}
    assert names["total"] == "Running total in a loop"
    assert names["factorial"] == "Bacteria: Recursion"


def test_the_board_says_once_why_there_is_nothing_to_propose(load, admin):
    rows = [("Start", "challenge", DOUBLING), ("Loops", "example", TALLEST)]
    rows += [("Recursion", "example", FACTORIAL)]
    load([dict(zip(("topic", "kind", "code"), row, strict=True)) for row in rows], "early")
    proposer("early")
    page = admin.get("/courses/early/bundles/")
    assert text_of(page).count("before its KCs are taught") == 1
    assert page.text.count('class="quiet-topic"') == 3


def test_what_comes_later_is_marked_and_can_be_left_out(ta, trained, activities):
    ask = "recommend", "cs1", "--activity", "total", "--kind", "any", "--top", 9
    marked = json.loads(command(*ask, "--format", "json"))
    earlier = [row["recommended"] for row in marked if not row["comes_later"]]
    assert set(earlier) == {"distance", "tallest", "record"} != {r["recommended"] for r in marked}
    assert [row["recommended"] for row in table(*ask, "--up-to-here")] == earlier
    page = f"/courses/cs1/activities/{activities['total'].pk}/"
    assert "Comes later" in ta.get(page).text
    assert "Comes later" not in ta.get(f"{page}?up_to_here=on").text
    for query, marks in (("", {True, False}), ("?up_to_here=true", {False})):
        found = ta.get(f"/api/v1{page}recommendations/{query}").json()
        assert {each["comes_later"] for each in found} == marks


def test_a_challenge_names_its_examples_and_what_none_covers(ta, course, load):
    load([{"id": "filed", "kind": "challenge", "topic": "Loops", "code": FILED}])
    proposer()
    page = f"/courses/cs1/activities/{course.activities.get(key='filed').pk}/"
    found = ta.get(f"/api/v1{page}preparation/").json()
    assert [each["example"]["key"] for each in found["readings"]] == ["total"]
    assert [each["key"] for each in found["uncovered"]] == [
        "FILE_LINES",
        "CLEAN_UP",
        "READ_WHOLE_FILE",
    ]
    assert "No example shows Reading a file line by line" in text_of(ta.get(page))


def test_a_bundle_in_a_book_is_named_after_its_section(course, load):
    stock = [
        {"id": f"s{n}", "topic": f"T{n}", "section": "Summary", "code": f"x = {n}"}
        for n in range(3)
    ]
    load(
        [
            {"id": "shown", "topic": "T1", "section": "Counting down", "code": FACTORIAL},
            {"id": "asked", "topic": "T1", "kind": "challenge", "code": f"{FACTORIAL}\nprint(1)"},
            {"id": "grid", "topic": "T1", "section": "Summary", "code": DOUBLING},
            {"id": "table", "topic": "T1", "kind": "challenge", "code": f"{DOUBLING}\nprint(2)"},
            *stock,
        ]
    )
    names = {member.key: each.name for each in proposer().propose() for member in each.members}
    assert names["shown"].startswith("Counting down")
    assert "Summary" not in names["grid"]

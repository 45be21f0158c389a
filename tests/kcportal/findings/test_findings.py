from kcportal.bundles.actions import Offer, accept
from kcportal.findings.groups import groups_of
from kcportal.recommendations.catalogue import catalogue_of
from kcportal.training.actions import train_now
from tests.helpers import OpenForm, text_of
from tests.programs import ROWS, TOTAL

PAGE = "/courses/cs1/attention/"
FAULTS = [
    ROWS[0] | {"id": "twin"},
    {"id": "tally", "kind": "challenge", "topic": "Input", "code": "d = {}\nd[k] = d.get(k, 0)"},
    {"id": "oops", "kind": "example", "topic": "Input", "code": "try:\n f()\nexcept E:\n raise"},
    {"id": "stray", "kind": "challenge", "code": f"{TOTAL}print(len(prices) * 2.5 - 1)"},
]


def found(course):
    course.refresh_from_db()
    groups = groups_of(catalogue_of(course), most=1)
    return {group.name: [entry.key for entry in group.findings[0].entries] for group in groups}


def test_a_sound_course_needs_nothing(trained):
    assert found(trained) == {}


def test_each_fault_is_found_and_its_remedy_mends_it(instructor, course, load, activities):
    load(FAULTS)
    train_now(course)
    mixed = [activities[key].pk for key in ("tallest", "record", "doubling")]
    accept(course, instructor.user, [Offer(mixed, "Mixed")])
    assert found(course) == {
        "unprepared": ["tally"],
        "unpractised": ["oops"],
        "misfits": ["doubling"],
        "without_topic": ["stray"],
        "duplicates": ["total", "twin"],
    }
    for remedy in ("move", "topic", "delete"):
        OpenForm(instructor, PAGE, f"form:has([name=do][value={remedy}])").send(do=remedy)
    assert found(course).keys() == {"unprepared", "unpractised"}
    assert course.activities.get(key="stray").topic.name == "Loops"


def test_a_dismissed_finding_stays_away_until_it_is_brought_back(instructor, course, load):
    load(FAULTS)
    train_now(course)
    selector = "form:has([value='unpractised EXCEPTIONS'])"
    OpenForm(instructor, PAGE, selector).send()
    train_now(course, seed=1)
    assert "never practised" not in text_of(instructor.get(PAGE))
    OpenForm(instructor, f"{PAGE}?dismissed", selector).send(restore=1)
    assert "never practised" in text_of(instructor.get(PAGE))

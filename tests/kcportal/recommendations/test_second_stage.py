import pytest

from kcportal.publishing.actions import publish
from kcportal.recommendations.catalogue import catalogue_of
from kcportal.recommendations.comparison import compare
from kcportal.recommendations.neighbours import graph_of
from kcportal.recommendations.ranking import Filters, recommend
from kcportal.training.actions import train_now
from tests.helpers import hints, run_jobs, text_of
from tests.programs import DISTANCE, ROWS, TALLEST, TOTAL

BOOK = [row | {"place": 10 * at + 10, "section": row["topic"]} for at, row in enumerate(ROWS)]
TASK = {"id": "task", "kind": "challenge", "topic": "Loops", "code": "", "place": 200}


@pytest.fixture
def book(course, load):
    def book(*rows):
        load([*BOOK, *rows])
        train_now(course)
        return current(course)

    return book


def current(course):
    run_jobs()
    course.refresh_from_db()
    return catalogue_of(course)


def listed(catalogue, key="task"):
    activity = catalogue.course.activities.get(key=key)
    return [match.entry.key for match in recommend(catalogue, activity)]


def test_a_statement_asks_for_a_kc_that_no_example_names(book):
    catalogue = book(TASK | {"statement": "Print the maximum of some marks."})
    assert listed(catalogue)[0] == "tallest"


def test_of_two_like_examples_the_one_just_before_the_task_wins(book, course, load):
    twin = {
        "id": "twin",
        "topic": "Loops",
        "title": "Tallest",
        "code": TALLEST.replace("[0]", "[-1]"),
    }
    task = TASK | {"statement": "Print the maximum."}
    assert listed(book(twin | {"place": 199}, task))[:2] == ["twin", "tallest"]
    load([*BOOK, twin | {"place": 900}, task])  # a move is no edit, and counts all the same
    assert listed(current(course))[:2] == ["tallest", "twin"]


def test_a_series_takes_one_place_by_its_best_member(book):
    drafts = [
        {
            "id": f"draft{n}",
            "topic": "Loops",
            "series": "sums",
            "code": f"{TOTAL}go({n}).stop()" if n != 40 else DISTANCE + "km",
        }
        for n in range(1, 70)
    ]
    keys = listed(book(*drafts), "distance")
    assert [key for key in keys if key.startswith("draft")] == ["draft40"]
    assert "tallest" in keys


def test_lists_comparisons_and_proposals_have_one_score_either_way_round(book):
    catalogue = book(TASK | {"statement": "Add up the prices."})
    activities = catalogue.course.activities.in_bulk()
    graph = graph_of(catalogue)
    checked = 0
    for activity in activities.values():
        for entry, score, _ in recommend(catalogue, activity, Filters("any"), top=3):
            other = activities[entry.pk]
            edge = graph[catalogue.row_of[activity.pk], catalogue.row_of[other.pk]]
            splits = (compare(catalogue, *pair) for pair in ((activity, other), (other, activity)))
            assert [edge, *(each.score for each in splits)] == pytest.approx([score] * 3, abs=1e-4)
            checked += 1
    assert checked > 20


def test_where_nothing_fits_nothing_is_offered(book, instructor, course):
    book(TASK | {"topic": "Web", "statement": "Serve a stylesheet over HTTP.", "place": 700})
    task, solved = (course.activities.get(key=key) for key in ("task", "record"))
    assert "Nothing here is likely to help" in text_of(instructor.get(task.get_absolute_url()))
    publication = publish(course)
    assert hints(publication, task) == []
    assert hints(publication, solved)

import csv
import io

import pytest
from bs4 import BeautifulSoup

from kcportal.learning.models import Analysis, Attempt, DataSet, Mistake, Problem
from tests.helpers import OpenForm, command, run_jobs, table, text_of
from tests.programs import ROWS

RIGHT = """def report(xs):
    total = 0
    best = xs[0]
    evens = 0
    for x in xs:
        total += x
        if x > best:
            best = x
        if x % 2 == 0:
            evens += 1
    return total, best, evens
"""
# A slip, the line that it is on, and what should be said of it.
PLANTED = [
    (("total += x", "total = x"), 6, "Overwriting instead of accumulating"),
    (("x > best", "x < best"), 7, "A test the wrong way round"),
    (("x % 2 == 0", "x % 2 == 1"), 9, "A wrong number"),
    (("in xs:", "in xs"), 5, "Does not parse"),
    (("def report", "def summary"), 1, "Does not define the function that was asked for"),
    (
        ("return total, best, evens", "print(total, best, evens)"),
        11,
        "Printing instead of returning",
    ),
    (("best = x\n", "best = y\n"), 8, "A name that is never defined"),
]


@pytest.fixture
def put(course, tmp_path):
    def put(rows, name="log.csv", header=("student", "problem", "order", "correct", "code")):
        out = io.StringIO()
        csv.writer(out).writerows([header, *rows])
        (tmp_path / name).write_text(out.getvalue())
        return command("import_submissions", "cs1", tmp_path / name)

    return put


@pytest.fixture
def address(put):
    """Three students make each slip, and one of them never mends it."""
    rows = []
    for at, (slip, _, _) in enumerate(PLANTED):
        for n in range(3):
            rows.append((f"s{at}{n}", "p", at, 0, f"{RIGHT.replace(*slip)}# by s{at}{n}"))
            rows += [(f"s{at}{n}", "p", 99, 1, RIGHT)] * bool(n)
    put([*rows, ("other", "p", 50, 0, "def report(xs):\n return len(str(xs).split())")])
    return DataSet.objects.get().get_absolute_url()


def test_planted_mistakes_come_back_each_on_its_line_and_with_its_name(address):
    first = {
        (int(r["order"]), r["line"], r["mistake"])
        for r in table("mistakes", "cs1")
        if r["rank"] == "1"
    }
    assert {each for each in first if each[0] < 50} == {
        (at, str(line), name) for at, (_, line, name) in enumerate(PLANTED)
    }
    unlike_any = [(r["line"], r["mistake"]) for r in table("mistakes", "cs1") if r["order"] == "50"]
    assert unlike_any[0][1] == "Cause unknown"


def test_a_problems_page_counts_groups_renames_and_merges(instructor, address):
    assert "Catching up" in instructor.get(address).text
    run_jobs()
    page = f"{address}problems/{Problem.objects.get().pk}/"
    text = text_of(instructor.get(page))
    assert "22 tried · 0 passed at once · 14 passed in the end · 8 still stuck" in text
    assert "usual repair: x < best → x > best" in text
    assert "usual repair: total = x → total += x" in text

    OpenForm(instructor, page, "#edit-SYNTAX form").send(name="Typing slips")
    OpenForm(instructor, page, "#edit-UNDEFINED form").send(merged_into="SYNTAX")
    api = f"/api/v1/courses/cs1/data-sets/{DataSet.objects.get().pk}/"
    largest = instructor.get(f"{api}mistakes/", {"problem": "p"}).json()["results"][0]
    assert [largest[name] for name in ("name", "students", "still_stuck")] == ["Typing slips", 6, 2]

    OpenForm(instructor, page, "#edit-SYNTAX form + form").send()
    assert instructor.get(f"{api}mistakes/").json()["results"][0]["students"] == 3


def test_the_handout_has_no_solution_and_no_comment(instructor, address):
    command("mistakes", "cs1")
    page = b"".join(instructor.get(f"{address}handout/").streaming_content).decode()
    assert (page.count("<article"), "Passes" in page, "by s" in page) == (4, False, False)
    failures = BeautifulSoup(page, "html.parser").select("article:has(.tag.error)")
    assert max(len(failure.select(".line")) for failure in failures) == 3


def test_a_problem_that_few_tried_is_withheld(instructor, put):
    put([("s1", "p", 1, 0, "secret = ("), ("s2", "p", 1, 1, "x = 1")])
    command("mistakes", "cs1")
    address = DataSet.objects.get().get_absolute_url()
    for page in ("", "problems/", f"problems/{Problem.objects.get().pk}/"):
        assert "secret" not in instructor.get(address + page).text


def test_weekly_files_whose_order_restarts_follow_one_another(put):
    put([("s", "a", 1, 0, ""), ("s", "a", 2, 1, "")], "week1.csv")
    put([("s", "b", 1, 0, ""), ("s", "b", 2, 1, "")], "week2.csv")
    rows = table("export_submissions", "cs1")
    assert [row["problem"] + row["attempt"] for row in rows] == ["a1", "a2", "b1", "b2"]


def test_a_regraded_export_changes_the_grade(put):
    put([("s", "a", 1, 0, "x = 1")])
    assert "0 new attempts, 0 known already, 1 regraded" in put([("s", "a", 1, 1, "x = 1")])
    assert Attempt.objects.get().is_correct


def test_an_order_within_each_problem_is_an_assumed_order(put):
    put([("s", "a", 1, 0), ("s", "b", 1, 1)], header=("student", "problem", "attempt", "correct"))
    assert DataSet.objects.get().order_is_assumed


def test_problems_are_linked_when_the_course_comes_second(put, load):
    put([("s", "later", 1, 1, "")])
    load([{"id": "later", "code": "x = 1"}])
    assert Problem.objects.get().linked_key == "later"


def test_only_the_mistake_that_a_student_ended_on_still_costs_them(instructor, put):
    typo, slip = (RIGHT.replace(*PLANTED[at][0]) for at in (3, 1))
    rows = [
        (f"s{n}", "p", order, 0, code) for n in range(5) for order, code in enumerate([typo, slip])
    ]
    put([*rows, ("other", "p", 0, 1, RIGHT)])
    address = DataSet.objects.get().get_absolute_url()
    instructor.get(address)
    run_jobs()
    groups = [lesson.group for lesson in instructor.get(address).context["lessons"]]
    assert [(group.name, group.still_stuck, group.students) for group in groups] == [
        ("A test the wrong way round", 5, 5),
    ]


def test_a_slip_is_a_lesson_once_it_is_named_and_can_be_left_out_of_the_handout(
    instructor, address
):
    command("mistakes", "cs1")
    assert "Does not parse" not in text_of(instructor.get(address))
    page = f"{address}problems/{Problem.objects.get().pk}/"
    OpenForm(instructor, page, "#edit-SYNTAX form").send(name="The colon")
    assert "The colon" in text_of(instructor.get(address))
    assert b"The colon" in instructor.get(f"{address}handout/").getvalue()
    OpenForm(instructor, address, "form:has([value='The colon'])").send()
    assert b"The colon" not in instructor.get(f"{address}handout/").getvalue()


def test_students_opens_with_what_to_do(instructor, trained, address):
    instructor.get("/courses/cs1/students/")
    run_jobs()
    text = text_of(instructor.get("/courses/cs1/students/"))
    assert "Go through p 8 of 22 still stuck" in text
    assert text.count("Reteach") == 3
    lessons = {each.group.key: each for each in instructor.get(address).context["lessons"]}
    assert lessons["OVERWRITES"].example.activity.key == "total"
    assert lessons["UNDEFINED"].example is None
    assert not Analysis.objects.exists()


def test_only_the_problems_that_changed_are_examined_again(put):
    put([("s", problem, 1, 0, "x = (") for problem in "ab"])
    command("mistakes", "cs1")
    before = dict(Mistake.objects.values_list("attempt__problem__key", "pk"))
    put([("t", "b", 2, 1, "x = 1")], "week2.csv")
    command("mistakes", "cs1")
    after = dict(Mistake.objects.values_list("attempt__problem__key", "pk"))
    assert (after["a"] == before["a"], after["b"] == before["b"]) == (True, False)


def test_a_groups_name_follows_its_attempts_when_they_get_another_kind(instructor, address):
    command("mistakes", "cs1")
    problem = Problem.objects.get()
    Mistake.objects.filter(kind="REVERSED_TEST").update(kind="COMPARISON", kc="BEST")
    problem.group_edits.create(key="COMPARISON-BEST", name="Smallest for largest")
    Problem.objects.update(basis="")
    DataSet.objects.update(mistakes_basis="")
    names = {row["mistake"] for row in table("mistakes", "cs1") if row["order"] == "1"}
    assert names == {"Smallest for largest"}


def test_problems_are_linked_by_name_or_solution_and_else_asked_about(
    instructor, trained, put, load
):
    load([{"id": "book/loops.rst#ac4_2", "kind": "challenge", "code": "print(1)"}])
    solution = "# Week 2\n" + ROWS[1]["code"]
    codes = {"ac4_2": "x", "DISTANCE!": "x", "17": solution, "18": solution + "print(0)\n"}
    put([("s", problem, 1, 1, code) for problem, code in codes.items()])
    command("mistakes", "cs1")
    links = [problem.linked_key for problem in Problem.objects.all()]
    assert links == ["book/loops.rst#ac4_2", "distance", "distance", ""]

    loose = Problem.objects.last()
    page = f"{loose.data_set.get_absolute_url()}manage/"
    assert "Is it one of these? Distance" in text_of(instructor.get(page))
    OpenForm(instructor, page, "form:has(datalist)").send(**{str(loose.pk): ["", "distance"]})
    assert Problem.objects.last().linked_key == "distance"


def test_an_example_that_ends_in_an_error_is_no_model(instructor, address, trained):
    command("mistakes", "cs1")
    trained.activities.filter(key="total").update(output="NameError: name 'total' is not defined")
    lessons = {each.group.key: each for each in instructor.get(address).context["lessons"]}
    example = lessons["OVERWRITES"].example
    assert not example or example.activity.key != "total"

import csv
import io

import pytest

from kcportal.learning.models import Attempt, DataSet, Problem
from tests.helpers import OpenForm, command, run_jobs, table, text_of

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
    (("total += x", "total = x"), 6, "Wrong operator: Running total in a loop"),
    (("x > best", "x < best"), 7, "Wrong comparison: Best so far"),
    (("x % 2 == 0", "x % 2 == 1"), 9, "Wrong number: Even or odd"),
    (("in xs:", "in xs"), 5, "Does not parse"),
    (("def report", "def summary"), 1, "Does not define the function that was asked for"),
    (
        ("return total, best, evens", "print(total, best, evens)"),
        11,
        "Prints its result and does not return it",
    ),
    (("best = x\n", "best = y\n"), 8, "Uses a name that it never defines"),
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


def test_planted_mistakes_come_back_each_on_its_line_and_with_its_own_kc(address):
    first = {
        (int(r["order"]), r["line"], r["mistake"])
        for r in table("mistakes", "cs1")
        if r["rank"] == "1"
    }
    assert {each for each in first if each[0] < 50} == {
        (at, str(line), name) for at, (_, line, name) in enumerate(PLANTED)
    }
    assert [name for order, _, name in first if order == 50] == ["Cause unknown"]


def test_a_problems_page_counts_groups_renames_and_merges(instructor, address):
    assert "Catching up" in instructor.get(address).text
    run_jobs()
    page = f"{address}problems/{Problem.objects.get().pk}/"
    text = text_of(instructor.get(page))
    assert "22 tried · 0 passed at once · 14 passed in the end · 8 gave up" in text
    assert "usual repair: < → >" in text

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
    assert (page.count("<article"), "Passes" in page, "by s" in page) == (7, False, False)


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
        ("Wrong comparison: Best so far", 5, 5),
        ("Does not parse", 0, 5),
    ]


@pytest.mark.parametrize(
    ("failing", "passing", "mistake"),
    [
        ("def f():\n return 'Hi'", "def f():\n return 'Hi!'", "Wrong string"),
        ("def f(x):\n return x + 2", "def f(x):\n return x + 1", "Wrong number"),
        (
            "from math import *\ndef f(x):\n return x * e",
            "from math import *\ndef f(x):\n return x * 2",
            "Returns the wrong value",
        ),
    ],
)
def test_short_answers_are_described_by_what_differs(put, failing, passing, mistake):
    put([("a", "p", 1, 0, failing), ("a", "p", 2, 1, passing)])
    described = table("mistakes", "cs1")[0]["mistake"]
    assert described.startswith(mistake)
    assert "Returning a result" not in described

"""An import does not double, overwrite or bring back what its owner would not want."""

import pytest

from kcportal.bundles.actions import relabel
from kcportal.common.errors import Refused
from kcportal.courses.models import Activity, Topic
from kcportal.exchange.copying import copy_course
from kcportal.exchange.models import PreviewRow
from tests.helpers import OpenForm, command, run_jobs, text_of
from tests.kcportal.exchange.samples import LOOP, zipped
from tests.kcportal.exchange.test_importing import upload
from tests.programs import ECHO, TOTAL

FUNCTIONS = "def half(n):\n    return n / 2\n\ndef mean(a, b):\n    return half(a + b)\n\n"
FUNCTIONS += "# Loud\ndef shout(s):\n    return s.upper()\n"
WEEKS = {"c/week1/lab/a.py": TOTAL, "c/week1/home/b.py": ECHO, "c/week2/c.py": FUNCTIONS}


@pytest.fixture
def put(db, tmp_path):
    def put(files, path=None, *options):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        return command("import_course", "new", tmp_path / (path or name), *options)

    return put


def stored(*names):
    return list(Activity.objects.filter(course__slug="new").values_list(*names))


def test_a_changed_sheet_under_a_new_name_is_recognised(put):
    put({"exercises.csv": "title,code\nOne,a = 1\nTwo,b = 2\nThree,c = 3"})
    summary = put({"exercises v2.csv": "title,code\nOne,a = 1\nTwo,b = 2\nThree,print(3)"})
    assert "0 new, 1 changed, 2 unchanged" in summary


def test_a_second_sheet_with_the_same_ids_replaces_nothing(put):
    put({"a.csv": "id,title,code\n1,Sums,a = 1"})
    for _ in range(2):
        put({"b.csv": "id,title,code\n1,Words,print('b')"})
    put({"a.csv": "id,title,code\n1,Other,print('c')"})
    assert stored("key", "title") == [("1", "Sums"), ("b.csv/1", "Words")]
    put({}, "a.csv", "--overwrite")
    assert stored("title") == [("Other",), ("Words",)]


def test_one_week_again_keeps_its_topic_even_once_renamed(put):
    put(WEEKS, "c")
    Topic.objects.filter(name="Week1").update(name="Loops")
    assert "1 new, 0 changed, 2 unchanged" in put({"c/week1/lab/d.py": LOOP}, "c/week1")
    assert "1 new, 0 changed, 4 unchanged" in put({"c/week1/e.py": "x = 1"}, "c")
    assert sorted(stored("topic__name")) == [("Loops",)] * 4 + [("Week2",)]


def test_a_new_listing_on_a_page_does_not_replace_the_one_below_it(put):
    put({"a.md": f"# Loops\n```python\n{LOOP}\n```"})
    summary = put({"a.md": f"# Loops\n```python\n{ECHO}\n```\n```python\n{LOOP}\n```"})
    assert "1 new" in summary
    assert [code.strip() for (code,) in stored("code")] == [LOOP, ECHO.strip()]


def choose(client, address, button, *titles, **more):
    rows = PreviewRow.objects.filter(source__in=titles).values_list("pk", flat=True)
    client.post(f"{address}change/", {"do": button, "rows": list(rows), **more})
    run_jobs()


def test_what_is_left_out_split_or_deleted_is_remembered(instructor, course):
    def preview():
        return upload(instructor, zipped(WEEKS | {"c/week2/d.py": LOOP}), "c.zip")

    address = preview()
    choose(instructor, address, "place", place="week1/home")
    choose(instructor, address, "out", "week2/d.py")
    choose(instructor, address, "split", "week2/c.py")
    choose(instructor, address, "confirm")
    new = course.activities.filter(key__startswith="week")
    assert [each.key for each in new] == ["week1/lab/a.py", "week2/c.py#mean", "week2/c.py#shout"]
    instructor.post("/courses/cs1/activities/delete/", {"activities": [new[0].pk]})

    address = preview()
    assert set(PreviewRow.objects.values_list("status", flat=True)) == {"unchanged", "skipped"}
    choose(instructor, address, "back", "week1/lab/a.py", "week1/home/b.py")
    choose(instructor, address, "confirm")
    assert new.all().count() == 4


def test_the_column_mapping_is_remembered(instructor, course):
    address = upload(instructor, "Aufgabe,Lösung\nEins,x = 1\n", "kurs.csv")
    choose(instructor, address, "map", **{"column-code": "Lösung", "column-title": "Aufgabe"})
    choose(instructor, address, "confirm")
    address = upload(instructor, "Aufgabe,Lösung\nZwei,y = 2\n", "mehr.csv")
    assert instructor.get(address).context["page"][0].title == "Zwei"


def test_the_preview_shows_what_would_be_replaced(instructor, course):
    address = upload(instructor, f'id,code\ntotal,"{TOTAL}print(1)"', "a.csv")
    assert instructor.get(address).context["page"][0].replaced["code"][0] == TOTAL


def test_too_many_uploads_are_linked(instructor, course):
    first, *_, last = (upload(instructor, "{}") for _ in range(6))
    assert f'<a href="{first}">' in instructor.get(last, follow=True).text.partition("first.")[2]


def test_an_activity_is_split_later(instructor, course, load):
    load([{"id": "all", "code": FUNCTIONS}])
    instructor.post(f"{course.activities.get(key='all').get_absolute_url()}split/")
    assert [
        each.code.split("\n")[0] for each in course.activities.filter(key__startswith="all")
    ] == [
        "def half(n):",
        "# Loud",
    ]


def test_a_challenge_without_a_solution_is_marked_listed_and_completed(instructor, trained, load):
    row = {"id": "new", "kind": "challenge", "statement": "Add them up.", "starter": "xs = [1]"}
    load([{**row, "code": ""}])
    challenge = trained.activities.get(key="new")
    assert "No solution yet" in text_of(instructor.get(challenge.get_absolute_url()))
    assert '"starter": "xs = [1]"' in command("export_course", "cs1")

    listed = OpenForm(
        instructor, "/courses/cs1/prepare/?topic=unsolved", "form:has([name=solution])"
    )
    listed.send(solution=LOOP)
    assert "just added a solution" in text_of(listed.send(solution="x = 1"))
    load([{**row, "code": ""}])
    challenge.refresh_from_db()
    assert (challenge.code, challenge.is_unsolved) == (LOOP, False)


SHEETS = {
    "renamed": ("b.csv", "id,title,code\n1,Sums,a = 1\n2,Words,b = 2\n3,Lists,c = [3]"),
    "without ids": ("a.csv", "title,code\nSums,a = 1\nWords,b = 2\nExercise 3,c = [3]"),
}


@pytest.mark.parametrize("sheet", SHEETS)
@pytest.mark.parametrize("how", ["deleted", "left out"])
def test_a_row_stays_out_when_it_changes_its_sheet_is_renamed_or_the_course_copied(
    instructor, course, tmp_path, sheet, how
):
    name, text = SHEETS[sheet]
    address = upload(instructor, text, "a.csv")
    if how == "left out":
        choose(instructor, address, "out", "a.csv, row 4")
    choose(instructor, address, "confirm")
    if how == "deleted":
        instructor.post(
            "/courses/cs1/activities/delete/", {"activities": [course.activities.last().pk]}
        )
    copy = copy_course(course, "Next", instructor.user)
    (tmp_path / name).write_text(text.replace("[3]", "[3, 4]"))
    for each in (course, copy):
        assert "0 new, 0 changed, 2 unchanged, 1 skipped" in command(
            "import_course", each.slug, tmp_path / name
        )

    address = upload(instructor, text, name)
    choose(instructor, address, "back", f"{name}, row 4")
    choose(instructor, address, "confirm")
    assert course.activities.count() == 11


def test_nothing_makes_an_example_without_code(instructor, course):
    address = upload(instructor, "kind,statement\nchallenge,Add them up.", "a.csv")
    choose(instructor, address, "set", "a.csv, row 2", kind="example")
    choose(instructor, address, "confirm")
    unsolved = course.activities.get(is_unsolved=True, kind="challenge")
    with pytest.raises(Refused, match="An example needs code"):
        relabel(course, instructor.user, {unsolved.pk: "challenge"}, "kind", "example")

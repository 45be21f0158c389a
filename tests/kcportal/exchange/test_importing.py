import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.utils import timezone
from django.utils.encoding import force_bytes

from kcportal.bundles.actions import move
from kcportal.courses.activities import save_activity
from kcportal.courses.models import Activity, Course
from kcportal.jobs.sweeper import tidy
from kcportal.uploads.actions import MAX_UPLOADS_PER_USER, UPLOAD_LIFE
from tests.helpers import command, run_jobs
from tests.programs import ROWS, jsonl


def test_importing_again_updates_by_id(course, load):
    summary = load([{**ROWS[0], "title": "Renamed"}, *ROWS[1:]])
    assert "0 new, 1 changed, 7 unchanged" in summary
    assert course.activities.get(key="total").title == "Renamed"


def test_a_row_without_code_is_named_and_the_rest_is_kept(db, tmp_path, capsys):
    (tmp_path / "a.csv").write_text("id,code\na,x = 1\nb,\nc,y = 2\n")
    call_command("import_course", "new", str(tmp_path / "a.csv"))
    assert "row 3: There is no code." in capsys.readouterr().err
    assert [activity.key for activity in Activity.objects.all()] == ["a", "c"]


def test_a_file_that_is_no_course_creates_nothing(db, tmp_path):
    (tmp_path / "grades.csv").write_text("name,grade\nx,1\n")
    with pytest.raises(CommandError, match="column"):
        command("import_course", "new", tmp_path / "grades.csv")
    assert not Course.objects.exists()


def edit(activity, **values):
    activity.refresh_from_db()
    vars(activity).update(values)
    save_activity(activity)


def upload(client, text, name="course.jsonl"):
    address = client.post(
        "/courses/cs1/import/", {"files": SimpleUploadedFile(name, force_bytes(text))}
    ).url
    run_jobs()
    return address


def test_an_edit_here_and_a_change_there_are_both_kept(course, activities, load):
    edit(activities["total"], title="Mine")
    load([{**ROWS[0], "statement": "Theirs"}])
    assert course.activities.values_list("title", "statement").first() == ("Mine", "Theirs")


def test_a_conflict_is_asked_about(instructor, course, activities):
    for key in ("total", "distance"):
        edit(activities[key], title="Mine")
    address = upload(instructor, jsonl([{**row, "title": "Theirs"} for row in ROWS[:2]]))
    first, _ = instructor.get(address).context["page"]
    assert first.conflicts == {"title": ["Mine", "Theirs"]}

    instructor.post(f"{address}change/", {"do": "file", "rows": [first.pk]})
    instructor.post(f"{address}change/", {"do": "confirm"})
    run_jobs()
    assert [activity.title for activity in course.activities.all()[:2]] == ["Theirs", "Mine"]


def test_an_edit_made_after_the_preview_is_not_overwritten(instructor, course, activities):
    address = upload(instructor, jsonl([{**ROWS[0], "title": "Theirs"}]))
    edit(activities["total"], title="Mine")
    instructor.post(f"{address}change/", {"do": "confirm"})
    run_jobs()
    assert course.activities.first().title == "Mine"


def test_curation_survives_importing_again(instructor, course, activities, load):
    rows = [{**row, "bundle": "From the file"} for row in ROWS[:2]]
    load(rows)
    move(course, instructor.user, {activities["distance"].pk: course.bundles.get().pk}, None)
    assert "2 unchanged" in load(rows)
    assert course.bundles.get().members == [activities["total"].pk]


def test_a_row_without_an_id_is_recognised_after_its_code_changes(load):
    load([{"title": "The bill", "code": "x = 1"}], "new")
    assert "0 new, 1 changed" in load([{"title": "The bill", "code": "x = 2"}], "new")


def test_blanks_and_notes_follow_their_lines_through_an_edit(load):
    load([{"code": "a = 1\nb = 2\nc = 3", "blanks": [2], "notes": {"3": "Why"}}], "new")
    activity = Activity.objects.get()
    edit(activity, code="# new\na = 1\nb = 5\nb += 1\nc = 3")
    assert (activity.blanks, activity.notes) == ([3, 4], {"5": "Why"})


def test_a_column_is_mapped_by_hand(instructor, course):
    address = upload(instructor, "Aufgabe,Vorlage,Lösung\nEins,x = 0,x = 1\n", "kurs.csv")
    assert "No activity was found" in instructor.get(address).text
    instructor.post(
        f"{address}change/", {"do": "map", "column-code": "Lösung", "column-title": "Aufgabe"}
    )
    run_jobs()
    assert instructor.get(address).context["page"][0].title == "Eins"


def test_uploads_are_capped_and_abandoned_ones_purged(instructor, course):
    for _ in range(MAX_UPLOADS_PER_USER + 1):
        upload(instructor, jsonl())
    assert course.uploads.count() == MAX_UPLOADS_PER_USER
    course.uploads.update(created_at=timezone.now() - UPLOAD_LIFE)
    tidy()
    assert not course.uploads.exists()


def test_an_import_through_the_api(instructor, course):
    file = SimpleUploadedFile("a.py", b"x = 1")
    made = instructor.post(
        "/api/v1/courses/cs1/imports/", {"files": file, "site": "https://example.org"}
    ).json()
    address = f"/api/v1/courses/cs1/imports/{made['id']}/"
    run_jobs()
    assert instructor.get(address).json()["counts"]["new"] == 1
    instructor.post(f"{address}confirm/", {}, "application/json")
    run_jobs()
    assert course.activities.get(key="a.py").url == "https://example.org/a.py"


@pytest.mark.parametrize("path", ["{}.csv", "{}/lab/ex1.py"])
def test_another_weeks_program_of_the_same_name_is_another_activity(db, tmp_path, path):
    for week, code in [("w1", "x = 1"), ("w2", "y = 2"), ("w1", "x = 3"), ("w2", "y = 4")]:
        (file := tmp_path / path.format(week)).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"title,code\nQ1,{code}" if file.suffix == ".csv" else code)
        command("import_course", "new", tmp_path / path.format(week).split("/")[0], "--overwrite")
    assert [activity.code for activity in Activity.objects.all()] == ["x = 3", "y = 4"]


def test_a_folder_that_gains_a_topic_is_not_imported_twice(db, tmp_path):
    (tmp_path / "cs1" / "loops").mkdir(parents=True)
    for name in ("a.py", "loops/b.py"):
        (tmp_path / "cs1" / name).write_text("x = 1")
        command("import_course", "new", tmp_path / "cs1")
    assert Activity.objects.count() == 2


def test_a_topic_that_was_typed_but_not_set_is_imported(instructor, course):
    address = upload(instructor, jsonl([{"id": "new", "code": "x = 1"}]))
    typed = {"do": "confirm", "topic": "Typed"}
    assert "Tick the rows" in instructor.post(f"{address}change/", typed, follow=True).text

    instructor.post(f"{address}change/", typed | {"rows": course.uploads.get().rows.get().pk})
    run_jobs()
    assert course.activities.get(key="new").topic.name == "Typed"


def test_blanks_set_in_the_portal_outlive_a_file_that_renumbers_its_own(load):
    row = {"id": "p", "kind": "challenge", "code": "a = 1\nb = 2\nc = 3\nd = 4", "blanks": [4]}
    load([row], "new")
    Activity.objects.update(blanks=[2, 4])
    load([{**row, "code": f"# new\n{row['code']}", "blanks": [5]}], "new")
    assert Activity.objects.get().blanks == [3, 5]

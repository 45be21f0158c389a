import csv
import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from kcportal.common.edits import Edit
from kcportal.history.deletion import delete_activities
from kcportal.learning.exports import in_words
from kcportal.learning.models import Analysis, Attempt, PseudonymKey
from kcportal.recommendations.kcs import edit_kc
from kcportal.uploads.models import UploadedFile
from tests.helpers import OpenForm, command, run_jobs, text_of
from tests.programs import ROWS


def log_of(students, code=True):
    """Everyone fails the best-so-far problem at first, and few fail anything else."""
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(["student", "email", "problem", "order", "correct", "code"])
    for student in range(students):
        for order, row in enumerate(ROWS[1::2]):
            fails = row["id"] == "record" or (student + order) % 6 == 0
            for again, is_correct in enumerate([False, True] if fails else [True]):
                text = (
                    row["code"]
                    if is_correct
                    else row["code"].replace(" < ", " > ").replace("(", "((", fails and order != 1)
                )
                writer.writerow(
                    [
                        f"real-{student}",
                        "a@example.org",
                        row["id"],
                        2 * order + again,
                        is_correct,
                        text * code,
                    ]
                )
    return out.getvalue()


@pytest.fixture
def import_log(course, tmp_path):
    def import_log(text):
        (tmp_path / "log.csv").write_text(text)
        return command("import_submissions", "cs1", tmp_path / "log.csv")

    return import_log


def test_an_upload_is_previewed_pseudonymised_and_deleted(instructor, ta, course):
    file = SimpleUploadedFile("log.csv", f"{log_of(3)},,total,1,1,\n".encode())
    address = instructor.post("/courses/cs1/students/", {"files": file}).url
    run_jobs()
    page = text_of(instructor.get(address))
    assert "3 students, 4 problems and 16 attempts" in page
    assert "names no student" in page
    assert not Attempt.objects.exists()

    instructor.post(address, {"do": "confirm", "name": "Spring"})
    run_jobs()
    stored = str([*Attempt.objects.values(), *course.jobs.values()])
    assert Attempt.objects.values("student").distinct().order_by().count() == 3
    assert "real-" not in stored
    assert "example.org" not in stored
    assert not UploadedFile.objects.exists()

    assert ta.get("/api/v1/courses/cs1/jobs/").json()["count"] == 0
    assert ta.get(f"/courses/cs1/jobs/{course.jobs.first().pk}/").status_code == 404
    instructor.post(f"{course.data_sets.get().get_absolute_url()}delete/")
    assert not course.jobs.exists()


def test_importing_twice_adds_nothing_and_pseudonyms_need_the_key(import_log):
    import_log(log_of(2))
    assert "5 new attempts, 11 known already" in import_log(log_of(3))
    PseudonymKey.objects.update(secret="another")
    assert "0 known already" in import_log(log_of(3))


def test_too_few_students_get_no_figures(import_log):
    import_log(log_of(4))
    with pytest.raises(CommandError, match="withheld"):
        command("find_kcs", "cs1")


def test_from_submissions_to_the_example_that_would_help(instructor, trained, import_log):
    import_log(log_of(12))
    report = json.loads(command("find_kcs", "cs1"))
    assert [report[key] for key in ("students", "problems", "first_attempts")] == [12, 4, 48]
    assert report["auc"] > report["baselines"]["problem_id"]
    assert len(report["q_matrix"]) == 4

    address = trained.data_sets.get().get_absolute_url()
    hardest = instructor.get(address).context["lessons"][0]
    assert (hardest.group.name, hardest.group.students) == ("A test the wrong way round", 12)
    assert "record > jump" in hardest.group.illustration.failure.activity.code
    assert (hardest.example.activity.key, 3 in hardest.example.rail) == ("tallest", True)
    blamed = next(model for model in report["models"] if model["key"] == "blamed")
    assert {kc["key"]: kc["points"][0]["value"] for kc in blamed["kcs"]}["COMPARISON"] == 1

    edit_kc(trained, instructor.user, "BEST", Edit({"merged_into": "TOTAL"}))
    assert "Catching up" in instructor.get(f"{address}study/").text
    run_jobs()
    assert instructor.get(address).context["lessons"][0].example.activity.key in (
        "total",
        "tallest",
    )

    delete_activities(
        trained, instructor.user, [a.pk for a in trained.activities.filter(kind="example")]
    )
    assert "Example to show" not in instructor.get(address).text
    instructor.post(f"{address}delete/")
    assert (Attempt.objects.count(), Analysis.objects.count()) == (0, 0)
    assert not trained.jobs.filter(kind="find KCs").exists()


def test_outcomes_without_code_work_and_export(instructor, course, import_log):
    import_log(log_of(6, code=False))
    import_log("problem,Loops\ndistance,1\nrecord,1\n")
    report = json.loads(command("find_kcs", "cs1"))
    assert report["auc"] is None
    assert {"expert", "topics", "patterns"} < {model["key"] for model in report["models"]}

    address = f"{course.data_sets.get().get_absolute_url()}export"
    matrix = instructor.get(f"{address}/q-matrix/?model=expert").getvalue().decode("utf-8-sig")
    assert matrix.split("\n")[:2] == ["problem,Loops,Everything else", "distance,1,0"]
    header, first, *rest = (
        instructor.get(f"{address}/datashop/?model=expert").getvalue().decode().splitlines()
    )
    row = dict(zip(header.split("\t"), first.split("\t"), strict=True))
    assert (row["Problem Name"], row["KC (expert)"]) == ("distance", "Loops")
    assert len(rest) + 1 == Attempt.objects.count()


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("==", "equals equals"),
        ("-", "minus"),
        ('"=A1"', 'quote equals A1"'),
        (" @ +x\ty\n", "at plus x y"),
        ('Say "hi", a - b', 'Say "hi", a - b'),
    ],
)
def test_datashop_gets_names_that_need_no_quoting(name, written):
    assert in_words(name) == written


def test_an_older_page_of_links_changes_only_what_was_typed(instructor, course, import_log):
    import_log(log_of(5))
    data_set = course.data_sets.get()
    first, second, *_ = data_set.problems.all()
    address = f"{data_set.get_absolute_url()}manage/"
    older, newer = (OpenForm(instructor, address, "form:has(datalist)") for _ in range(2))
    newer.send(**{str(first.pk): "total"})
    older.send(**{str(second.pk): "echo"})
    assert [problem.linked_key for problem in data_set.problems.all()[:2]] == ["total", "echo"]

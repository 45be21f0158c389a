import pytest
from django.core.management import CommandError, call_command

from kcportal.courses.models import Activity, Course
from tests.helpers import command
from tests.programs import ROWS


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

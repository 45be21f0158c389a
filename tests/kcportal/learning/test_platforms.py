"""The exports of the systems that instructors grade with."""

import pytest
from django.core.management import CommandError

from kcportal.learning.models import Attempt
from tests.helpers import command

ACTIVE = """
submission_{number}:
  :submitters:
  - :name: Student Lastname
    :sid: '7001'
    :email: s1@example.org
  :created_at: 2025-02-03 {time}.000000000 Z
  :score: {score}
  :results:
    tests:
    - max_score: 4.0
    - max_score: 6.0
"""
HISTORY = """  :history:
  - :created_at: 2025-02-03 10:00:00.000000000 Z
    :score: 4.0
"""


@pytest.fixture
def put(course, tmp_path):
    def put(files, folder="export"):
        for name, text in files.items():
            path = tmp_path / folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        command("import_submissions", "cs1", tmp_path / folder)
        return list(Attempt.objects.values_list("problem__key", "is_correct", "code"))

    return put


def test_gradescope_week_after_week(put):
    first = {
        "loops_export/submission_metadata.yml": ACTIVE.format(number=1, time="10:00:00", score=4.0),
        "loops_export/submission_1/loops.py": "x = 1  # Lastname",
        "loops_export/submission_1/notes.csv": "student,problem,correct\na,b,1",
    }
    assert put(first) == [("loops", False, "x = 1  # [removed]")]
    later = ACTIVE.format(number=2, time="11:00:00", score=10.0) + HISTORY
    second = {
        "loops_export/submission_metadata.yml": later,
        "loops_export/submission_2/loops.py": "x = 2",
    }
    assert put(second, "week2") == [
        ("loops", False, "x = 1  # [removed]"),
        ("loops", True, "x = 2"),
    ]


def test_coderunner_without_its_prechecks(put):
    steps = [
        (1, "answer", "x = 0"), (1, "-precheck", "1"), (1, "-_rawfraction", "1"),
        (2, "answer", "x = 1"), (2, "-submit", "1"), (2, "-_rawfraction", "0.5"),
        (3, "answer", "x = 2"), (3, "-_rawfraction", "1"), (4, "-finish", "1"),
    ]  # fmt: skip
    header = "firstname,lastname,email,qname,timestamp,fraction,attemptstepid,qasdname,value\n"
    rows = (f"A,B,s@example.org,Sum,{1738576800 + n},0.9,{n},{name},{v}\n" for n, name, v in steps)
    assert put({"a.csv": header + "".join(rows)}) == [
        ("Sum", False, "x = 1"),
        ("Sum", True, "x = 2"),
    ]


def test_runestone_joins_each_test_to_its_code(put):
    files = {
        "cs1_useinfo.csv": "timestamp,sid,event,act,div_id\n"
        "2025-02-03 10:00:00,s1,page,view,loops.html\n"
        "2025-02-03 10:01:00,s1,unittest,percent:50.0:passed:1:failed:1,ac1\n"
        "2025-02-03 10:04:00,s1,unittest,percent:100.0:passed:2:failed:0,ac1\n"
        "2025-02-03 11:00:00,s1,unittest,percent:1:passed:0:failed:2,ac2\n",
        "cs1_code.csv": "acid,code,sid,timestamp\n"
        "ac1,x = 1,s1,2025-02-03 10:01:01\nac1,x = 2,s1,2025-02-03 10:03:59\n"
        "ac2,old,s1,2025-02-01 10:00:00\n",
    }
    assert put(files) == [("ac1", False, "x = 1"), ("ac1", True, "x = 2"), ("ac2", False, "")]


def test_dodona(put):
    files = {
        "info.csv": "filename,username,status,name_en,exercise_id,created_at\n"
        "w/1.py,s1,time limit exceeded,Words,5,2025-02-03 10:00:00 +0100\n"
        "w/2.py,s1,correct,Words,5,2025-02-03 10:05:00 +0100\nw/0.py,s2,,Words,5,\n",
        "w/1.py": "x = 1",
        "w/2.py": "x = 2",
    }
    assert put(files) == [("Words", False, "x = 1"), ("Words", True, "x = 2")]


def test_times_keep_their_order_across_zones_or_are_refused(put):
    log = "student,problem,time,correct\ns,p,2024-11-03 01:10 {},1\ns,p,2024-11-03 01:50 {},0"
    assert [passed for _, passed, _ in put({"a.csv": log.format("EST", "EDT")})] == [False, True]
    with pytest.raises(CommandError, match="time zone IDT is not known"):
        put({"a.csv": log.format("IST", "IDT")})


def test_progsnap_falls_back_on_the_clients_time(put):
    log = "SubjectID,EventType,ProblemID,ServerTimestamp,ClientTimestamp,Score\n"
    log += "s,Submit,p,,2024-03-04T11:00:00,1\ns,Submit,p,,2024-03-04T10:00:00,0"
    assert [passed for _, passed, _ in put({"MainTable.csv": log})] == [False, True]

"""The preview says what looks wrong, and mends it with one click."""

import pytest
from django.core.management import call_command

from tests.helpers import run_jobs
from tests.kcportal.exchange.samples import read, values, zipped
from tests.kcportal.exchange.test_importing import upload
from tests.programs import TOTAL, jsonl

LESSON = f"# Loops\n\nOne.\n\nTwo.\n\nThree.\n\n```python\n{TOTAL}\n```\n"
TESTED = {"id": "a", "kind": "challenge", "statement": "Add up.", "code": "assert total([1]) == 1"}
OWN_HEADERS = [
    ["Ref", "Heading", "Sort", "Python text"],
    ["a1", "Your first program", "example", '"a = 1\nprint(a, 2)"'],
    ["a2", "Count down", "challenge", '"for i in range(3, 0, -1):\n    print(i)"'],
]


def mended(client, address, text):
    (concern,) = client.get(address).context["concerns"]
    assert concern.text == text
    assert client.get(address, {"status": concern.symptom}).context["page"].paginator.count
    client.post(f"{address}change/", {"remedy": concern.symptom})
    run_jobs()
    context = client.get(address).context
    assert not context["concerns"]
    return list(context["page"])


def test_tests_for_a_solution(instructor, course):
    address = upload(instructor, jsonl([TESTED]))
    (row,) = mended(instructor, address, "1 challenge has tests for a solution.")
    assert row.remark == "No solution yet."


def test_no_statement(instructor, course):
    address = upload(instructor, jsonl([{"id": "a", "kind": "challenge", "code": TOTAL}]))
    (row,) = mended(instructor, address, "1 challenge has no statement.")
    assert row.status == "skipped"


def test_a_translation(instructor, course):
    address = upload(
        instructor,
        zipped(
            {"en/loops.md": LESSON, "nl/loops.md": "# Lussen\n\n" + LESSON[LESSON.index("`") :]}
        ),
        "a.zip",
    )
    text = "The “nl” files are a translation of the “en” ones, so the import leaves out 1 file."
    assert len(mended(instructor, address, text)) == 2


def test_one_topic(instructor, course):
    rows = [{"code": f"x = {n}", "topic": "All", "section": f"Part {n % 2}"} for n in range(30)]
    address = upload(instructor, jsonl(rows))
    rows = mended(instructor, address, "Everything is in one topic, “All”.")
    assert {row.topic for row in rows} == {"Part 0", "Part 1"}


def test_the_command_opens_with_the_check_up(db, tmp_path, capsys):
    (tmp_path / "a.jsonl").write_text(jsonl([{"id": "empty"}, TESTED]))
    call_command("import_course", "new", str(tmp_path / "a.jsonl"))
    assert capsys.readouterr().err.startswith("Check-up: 1 challenge has tests for a solution.")


@pytest.mark.parametrize("separator", ",;\t")
def test_columns_with_unknown_names_are_told_by_their_cells(separator):
    found = values(read({"a.csv": "\n".join(map(separator.join, OWN_HEADERS))}))
    assert {key: (each["title"], each["kind"]) for key, each in found.items()} == {
        "a1": ("Your first program", "example"),
        "a2": ("Count down", "challenge"),
    }


def test_guessed_code_is_held_unless_its_kind_is_given():
    (activity,) = values(read({"a.csv": "Heading,For markers\nSums,x = 1 + 2\n"})).values()
    assert activity["hold"] == "kind"


def test_a_table_among_other_files_is_not_guessed_at():
    files = {"total.py": TOTAL, "handed_in.csv": "Who,Their work\ns1,x = 1\ns2,x = 2\n"}
    assert list(values(read(files))) == ["total.py"]


def test_the_header_row_and_the_separator_are_chosen(instructor, course):
    address = upload(instructor, "code|of|conduct\nname;code\nSums;x = 1|2|3\n", "a.csv")
    layout = {"column-header_row": 2, "column-separator": ";", "column-code": ""}
    instructor.post(f"{address}change/", {"do": "map", **layout})
    run_jobs()
    (row,) = instructor.get(address).context["page"]
    assert (row.title, row.record["values"]["code"]) == ("Sums", "x = 1|2|3")


def test_a_mapping_holds_when_a_column_is_added(instructor, course):
    address = upload(instructor, "Eins,Zwei,Drei\nSums,x = 0,x = 1\n", "a.csv")
    instructor.post(f"{address}change/", {"column-code": "Drei", "column-title": "Eins"})
    run_jobs()
    instructor.post(f"{address}change/", {"do": "confirm"})
    run_jobs()
    address = upload(instructor, "Eins,Zwei,Drei,Vier\nSums,x = 0,x = 1,y\n", "a.csv")
    assert instructor.get(address).context["page"][0].status == "unchanged"

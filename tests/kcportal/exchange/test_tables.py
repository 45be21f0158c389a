import csv
import io
import json

import pytest
from openpyxl import Workbook

from kcportal.exchange.formats.columns import Columns
from tests.kcportal.exchange.samples import read, values

HEADER = ["id", "title", "kind", "code"]
ROWS = [["7", "Größe; “so”", "example", 'print("a, b")\nx = 1'], ["8", "Two", "challenge", "y = 2"]]


def saved(rows, separator=",", end="\n"):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, lineterminator=end).writerows(rows)
    return out.getvalue()


def workbook():
    book, out = Workbook(), io.BytesIO()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Course")
    for row in [["My course"], [], HEADER, *([int(key), *rest] for key, *rest in ROWS)]:
        sheet.append(row)
    book.save(out)
    return out.getvalue()


CLEAN = saved([HEADER, *ROWS])
OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
FORMS = {
    "semicolons.csv": saved([HEADER, *ROWS], ";", "\r\n").encode("windows-1252"),
    "unicode text.txt": saved([HEADER, *ROWS], "\t").encode("utf-16"),
    "hint.csv": ("sep=;\n" + saved([HEADER, *ROWS], ";")).encode("utf-8-sig"),
    "title and gaps.csv": saved([["My course", ""], [], HEADER, ROWS[0], [""] * 4, ROWS[1], []]),
    "prefixes.CSV": saved(
        [["Item ID", "item_name", "ItemType", " Source code ", "course_id"], *ROWS]
    ),
    "book.xlsx": workbook(),
    "list.json": json.dumps(OBJECTS, indent=2),
    "wrapped.json": json.dumps({"course": "CS1", "activities": OBJECTS}),
    "lines.json": "\r\n\r\n".join(map(json.dumps, OBJECTS)),
}


@pytest.mark.parametrize("name", FORMS)
def test_each_form_gives_the_clean_files_result(name):
    assert values(read({name: FORMS[name]})) == values(read({"clean.csv": CLEAN}))
    assert len(values(read({name: FORMS[name]}))) == 2


def test_two_likely_columns_are_named_until_a_person_chooses():
    files = {"a.csv": "python_code,java_code\nx = 1,int x;\n"}
    assert "python_code or java_code" in read(files).skipped[0].reason
    (record,) = read(files, columns=Columns({"code": "java_code"})).records
    assert record.values["language"] == "java"


def test_an_unclosed_quote_is_named_by_its_row():
    assert "Row 3" in read({"a.csv": 'id,code\na,x = 1\nb,"y = 2\nc,z = 3\n'}).skipped[0].reason


def test_a_row_of_data_is_not_taken_for_the_header():
    reading = read({"a.csv": "Exercise,Code\nFirst program,name\nSecond,y = 2\n"})
    assert [record.values["title"] for record in reading.records] == ["First program", "Second"]


def test_a_docstring_is_no_formula_and_a_ruled_line_no_blank():
    code = "'''\n@author: me\n'''\nprint('______')"
    (record,) = read({"a.csv": saved([["code"], [code]])}).records
    assert record.values["code"] == code
    assert "blanks" not in record.values


def test_every_list_of_activities_in_a_json_file_counts():
    lists = {
        "topics": [{"name": "T"}],
        "examples": [{"code": "x = 1"}],
        "challenges": [{"code": "y = 2"}],
    }
    records = read({"a.json": json.dumps(lists)}).records
    assert [record.values["kind"] for record in records] == ["example", "challenge"]


def test_a_graders_log_is_not_taken_for_a_course():
    log = saved([["Student", "problem", "Score", "code"], ["s1", "sum", "1", "print(sum(xs))"]])
    reading = read({"week2.csv": log})
    assert not reading.records
    assert "Upload it under Students" in reading.skipped[0].reason

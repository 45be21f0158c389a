"""What a log says of its students is not stored in the comments of their code."""

import csv

import pytest

from tests.helpers import command, table

PEOPLE = [
    ["s1234567", "Max", "Öberg", "m.oberg@example.edu"],
    ["jdoe", "Jo", "Doe", "jdoe@example.edu"],
]


@pytest.fixture
def stored(course, tmp_path):
    def stored(code):
        with (tmp_path / "log.csv").open("w", newline="", encoding="utf-8") as file:
            rows = [
                [
                    "Student ID",
                    "First name",
                    "Surname",
                    "E-mail",
                    "problem",
                    "time",
                    "score",
                    "code",
                ]
            ]
            rows.append([*PEOPLE[0], "total", "2026-03-01 11:00", 0, code])
            rows.append([*PEOPLE[1], "total", "2026-03-01 10:00", 1, "x = 1"])
            csv.writer(file).writerows(rows)
        for _ in range(2):
            command("import_submissions", "cs1", tmp_path / "log.csv")
        (failed,) = (row for row in table("export_submissions", "cs1") if row["correct"] == "0")
        return failed

    return stored


@pytest.mark.parametrize(
    ("code", "kept"),
    [
        (
            "# max öberg, S1234567\nx = 9 // max(a)",
            "# [removed] [removed], [removed]\nx = 9 // max(a)",
        ),
        ('"""With jdoe."""\nprint("# Max")', '"""With [removed]."""\nprint("# Max")'),
        ("#define Max 3\nint n = Max; // by Max", "#define Max 3\nint n = Max; // by [removed]"),
        (
            "/**\n * @author me@home.example\n */\nclass A {}",
            "/**\n * @author [removed]\n */\nclass A {}",
        ),
    ],
)
def test_only_comments_lose_ids_names_and_addresses(stored, code, kept):
    assert stored(code)["code"] == kept


def test_a_log_with_times_only_is_numbered_in_their_order(stored):
    assert stored("x = 2")["order"] == "2"
    assert {row["order"] for row in table("mistakes", "cs1")} == {"2"}

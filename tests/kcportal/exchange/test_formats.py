import pytest

from kcportal.exchange.formats.documents.markdown import statement_of
from kcportal.uploads.files import from_disk
from recommender.syntax import parse
from tests.kcportal.exchange import samples
from tests.kcportal.exchange.samples import FIXTURES, read, values, zipped
from tests.programs import TALLEST, TOTAL


def reasons(reading):
    return {skip.source: skip.reason for skip in reading.skipped}


def test_folders_comments_and_names_describe_loose_files():
    reading = read({"any name.zip": zipped(samples.FOLDER)})
    described = [
        (key, *map(v.get, ("title", "topic", "kind"))) for key, v in values(reading).items()
    ]
    assert described == [
        ("2_loops/exercises/trip_length.py", "Trip length", "Loops", "challenge"),
        ("2_loops/Sum.java", "Sum it", "Loops", None),
        ("2_loops/total.py", "The bill", "Loops", None),
        ("10_input/echo.py", "Echo", "Input", None),
    ]
    assert values(reading)["2_loops/total.py"]["statement"] == "Add up the prices."
    assert reasons(reading)["2_loops/binary.py"] == "It is not a text file."
    assert reasons(reading)["2_loops/empty.py"] == "There is no code."
    assert {"2_loops/hello.rb", "2_loops/__init__.py", ".venv/lib/six.py"} < reasons(reading).keys()


def test_a_file_that_was_left_out_can_be_brought_back():
    path = "2_loops/test_scores.py"
    assert (path, "It looks like a test.", path, "") in read(samples.FOLDER).skipped
    assert path in values(read(samples.FOLDER, brought_back=[path]))


def test_two_weeks_with_the_same_file_names_stay_apart():
    keys = [[*values(read({f"week{n}/main.py": TOTAL}))] for n in (1, 2)]
    assert keys == [["week1/main.py"], ["week2/main.py"]]


def test_a_link_in_a_folder_is_not_followed(tmp_path):
    (tmp_path / "secret.py").write_text("key = 1")
    (tmp_path / "course").mkdir()
    (tmp_path / "course" / "a.py").symlink_to(tmp_path / "secret.py")
    with pytest.raises(Exception, match="links are not followed"):
        from_disk(tmp_path / "course")[0].read()


def test_a_notebook_gives_sections_and_nbgrader_challenges():
    reading = read({"lecture.ipynb": samples.LECTURE})
    example, challenge = reading.records

    assert (example.key, example.error_line) == ("lecture.ipynb#remainders", None)
    assert example.values["statement"].startswith("What is left over.")
    assert example.values["code"].split("\n")[1:4] == [
        "left = (17",
        "        % 5)",
        "files = None  # !ls",
    ]
    assert challenge.values["code"] == "def odd(n):\n    return n % 2 == 1"
    assert challenge.values["starter"] == "def odd(n):\n    # YOUR CODE HERE"
    assert (challenge.values["kind"], challenge.values["statement"]) == (
        "challenge",
        "Write `odd`.",
    )
    assert "student's copy" in reasons(reading)["lecture.ipynb, even"]


def test_pcex_keeps_blanks_and_explanations():
    up, down = values(read({"a.json": (FIXTURES / "pcex.json").read_bytes()})).values()
    assert up["code"] == "for n in range(1, 4):\n    print(n)\n"
    assert (up["statement"], up["notes"]) == (
        "Count to three.\nOne on each line.",
        {"1": "It stops before 4."},
    )
    assert (down["kind"], down["bundle"], down["blanks"]) == ("challenge", "counting", [1])


def test_coderunner_mixes_languages_and_names_what_it_skips():
    reading = read({"bank.xml": (FIXTURES / "bank.xml").read_bytes()})
    python, java = values(reading).values()
    assert (python["topic"], python["statement"]) == (
        "Input/output",
        "Return **twice** n.\n\nAssume n < 9.",
    )
    assert (python["starter"], java["language"], java["topic"]) == (
        "def double(n):",
        "java",
        "Methods",
    )
    assert [*reasons(reading)] == [
        f"bank.xml, {n}" for n in ("In Pascal", "Site prototype", "Which loop?")
    ]


def test_prairielearn_takes_the_answer_and_the_question_panel():
    reading = read(samples.PRAIRIELEARN)
    (found,) = values(reading).values()
    assert (found["code"], found["statement"], found["topic"]) == (TOTAL, "Add them.", "Loops")
    quiz, the_rest = reasons(reading)
    assert (quiz, the_rest[:8]) == ("quiz", "5 files:")


def test_exercism_takes_the_hidden_solution_and_keeps_the_stub():
    reading = read(
        {"track.zip": zipped({f"python-main/{p}": c for p, c in samples.EXERCISM.items()})}
    )
    found = values(reading)["bill"]
    assert (found["code"], found["starter"], found["topic"]) == (TOTAL, "pass\n", "For loops")
    assert reasons(reading)["old"] == "Its status is deprecated."


@pytest.mark.parametrize(
    "untidy",
    [
        TALLEST.replace("print(tallest)", "print tallest").encode(),
        TALLEST.replace(" ", "\u00a0").encode(),
        TALLEST.replace(">", "&gt;").encode(),
        TALLEST.replace(">", "$$toggle::>::<$$").encode(),
        "".join(f"    {line}" for line in TALLEST.splitlines(True)).encode(),
        TALLEST.replace(" " * 8, "\t").encode(),
        TALLEST.replace("    if", "\tif").encode(),
        TALLEST.replace("\n", "\r").encode(),
        TALLEST.replace("\n", "\r\n").encode("utf-8-sig"),
        TALLEST.encode("utf-16"),
        f"{TALLEST}# größte Höhe – fertig".encode("windows-1252"),
    ],
)
def test_untidy_code_reads_as_the_clean_program(untidy):
    (record,) = read({"a.py": untidy}).records
    assert record.error_line is None
    assert parse(record.values["code"], "python").same_as(parse(TALLEST, "python"))


def test_blanks_are_noted_and_a_syntax_error_is_flagged():
    blanked, broken = read({"a.py": "x = 1\ny = ____ + x\n", "b.py": f"{TOTAL}if (\n"}).records
    assert (blanked.values["blanks"], blanked.error_line) == ([2], None)
    assert broken.warnings == ["There is a syntax error on line 5."]


def test_html_keeps_its_words_apart():
    html = "<h3>Sum</h3>this data:<table><tr><td>1</td><td>2<sup>3</sup></td></tr></table>"
    statement = statement_of(html, is_html=True)
    assert statement.startswith("**Sum**\n\nthis data:\n\n|")
    assert statement.endswith("| 1 | 2^3 |")


def test_a_header_and_its_source_file_are_one_activity():
    files = {
        "stack/include/stack.h": "#pragma once\n// A stack\nint top(void);",
        "stack/src/stack.c": '#include "stack.h"\nint top(void) { return 1; }',
        "shapes/box.h": "class Box {\n public:\n  int side;\n};",
        "web/sum.js": "// Adding up\nconsole.log(1 + 2);",
        "web/sum.spec.js": "test('sum', () => {});",
    }
    found = {each["title"]: each for each in values(read(files)).values()}
    languages = {title: each["language"] for title, each in found.items()}
    assert languages == {"A stack": "c", "Box": "cpp", "Adding up": "javascript"}
    assert found["A stack"]["code"].index("top(void);") < found["A stack"]["code"].index("return")

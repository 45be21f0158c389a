from textwrap import indent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kcportal.exchange.formats.titles import plain_title
from kcportal.exchange.records import read_course
from kcportal.uploads.files import from_bytes
from tests.kcportal.exchange import samples
from tests.kcportal.exchange.samples import LOOP, notebook, read, values, zipped

FIELDS = ("topic", "title", "kind", "statement", "starter", "code")
STUB = "def stars(n):\n    pass"


def described(files):
    return [tuple(each.get(name, "") for name in FIELDS) for each in values(read(files)).values()]


@pytest.mark.parametrize("book", [samples.MARKDOWN, samples.RUNESTONE, samples.PRETEXT])
def test_one_book_reads_the_same_in_every_format(book):
    assert described(book) == [
        ("Loops", "A total", "example", "It grows.", "", LOOP),
        ("Loops", "Stars", "challenge", "Print stars.", STUB, ""),
        ("Extras", "Add them up", "challenge", "Add them up.", "", LOOP),
    ]


def test_a_book_in_two_formats_comes_in_once():
    again = {
        f"book/pretext/{name}.ptx": samples.PRETEXT["book/pretext/loops.ptx"]
        for name in ("total", "Extras")
    }
    assert described(samples.RUNESTONE | again) == described(samples.RUNESTONE)


def test_every_file_is_read_or_listed():
    files = samples.MARKDOWN | samples.FOLDER | {"site/logo.png": b"\0"}
    reading = read({"a.zip": zipped(files)})
    said = " ".join(each.source for each in (*reading.records, *reading.skipped))
    assert [path for path in files if path not in said] == []


@pytest.mark.parametrize(
    "hidden",
    [
        "<details><summary>Show</summary>\n\nSECRET\n\n```python\nSECRET = 1\n```\n</details>",
        "**Solution:**\n\nSECRET\n\n```python\nSECRET = 1\n```",
        "::: solution\nSECRET\n```python\nSECRET = 1\n```\n:::",
        "> ## Answer\n> SECRET\n> ```python\n> SECRET = 1\n> ```",
        "````{solution} one\nSECRET\n```python\nSECRET = 1\n```\n````",
    ],
)
def test_a_solution_never_reaches_the_statement(hidden):
    ((*_, statement, starter, code),) = described({"a.md": f"## Task 1\n\nDo it.\n\n{hidden}"})
    assert (statement, starter, code) == ("Do it.", "", "SECRET = 1")


def test_otter_keeps_answers_and_tests_from_students():
    assert described({"a.ipynb": samples.OTTER}) == [
        (
            "",
            "Cubes",
            "challenge",
            "Write `cube`.",
            "def cube(x):\n    y = ...",
            "def cube(x):\n    y = x ** 3\n    return y",
        ),
    ]


def test_only_the_teachers_copy_of_an_nbgrader_course_comes_in():
    folders = ("source", "release", "submitted/s1", "autograded/s1")
    files = {f"{folder}/ps1/a.ipynb": samples.LECTURE for folder in folders}
    reading = read(files, brought_back=list(files))
    assert {key.partition("/")[0] for key in values(reading)} == {"source"}


def test_each_notebook_of_a_book_is_a_chapter_with_its_exercises():
    def chapter(title):
        return notebook(
            (
                "markdown",
                f"# {title}\n### Exercise\nWrite a function called `stars` that prints {title}.",
            ),
            ("code", STUB),
            ("code", "# Solution\n\ndef stars(n):\n    print('*' * n)"),
            ("code", "stars(3)"),
        )

    found = described({f"text/ch{n}.ipynb": chapter(f"Part {n}") for n in (10, 9, 1)})
    assert [each[:2] for each in found] == [
        (f"Part {n}", f"stars: prints Part {n}") for n in (1, 9, 10)
    ]
    assert found[0][-2:] == (STUB, "def stars(n):\n    print('*' * n)")


def test_a_challenge_and_its_solution_in_two_files_are_one_activity():
    files = {"exercises/stars.py": f"# Stars\n{STUB}", "solutions/stars.py": f"# The trick\n{LOOP}"}
    assert described(files) == [("", "Stars", "challenge", "", *files.values())]


def test_a_stub_is_starter_code_and_never_a_solution():
    stub = "def stars(n):\n    # TODO\n    return 0"
    assert described({"a.py": stub}) == [("", "A", "challenge", "", stub, "")]


def test_a_project_is_one_activity():
    files = {}
    for project in ("week1-01.Hello", "week2-01.Shapes"):
        files[f"{project}/pom.xml"] = "<project/>"
        files[f"{project}/src/main/java/Main.java"] = "class Main {}"
        files[f"{project}/src/main/java/Box.java"] = "class Box {}"
        files[f"{project}/src/test/java/BoxTest.java"] = "class BoxTest {}"
    assert [(topic, title, code) for topic, title, *_, code in described(files)] == [
        ("Week1", "Hello", "class Box {}\n\nclass Main {}\n"),
        ("Week2", "Shapes", "class Box {}\n\nclass Main {}\n"),
    ]


def test_a_file_is_judged_by_what_is_in_it():
    files = {
        "appendix/a.py": f"# Author: the staff\n# https://example.org\n# Sums\n{LOOP}",
        "loops/josephus_problem.py": LOOP,
        "loops/students.csv": "name,program\ns1,Physics\n",
        "loops/test_loops.py": LOOP,
        "variables and assignment/a.py": f"# Sums\n{LOOP}",
    }
    assert [each[1:3] for each in described(files)] == [
        ("Josephus problem", ""),
        ("Test loops", ""),
        ("Sums: Variables and assignment", ""),
        ("Sums: Appendix", ""),
    ]


def test_a_stray_byte_refuses_its_row_alone():
    for stray in (b"\0", b"\xff"):
        rows = "title,code\nGröße und Höhe,total = 0\nA rather long title of its own,x = 1".encode()
        reading = read({"a.csv": rows + stray})
        assert [each["title"] for each in values(reading).values()] == ["Größe und Höhe"]
        assert [skip.source for skip in reading.skipped] == ["a.csv, row 3"]


PIECES = [
    *("```", "```python", ":::", "::: challenge", "<x-exercise>", "</x-exercise>", "## Exercise"),
    *("Solution", ".. actex:: a", ".. tabbed::", ".. tab:: Answer", ".. parsonsprob::", "~~~~"),
    *("====", "-----", "::", "1. write", "#. write", "", "x = 1", ".. toctree::", "index", "| a"),
]


@settings(max_examples=200)
@given(st.lists(st.tuples(st.sampled_from(["", "   ", "      "]), st.sampled_from(PIECES))))
def test_any_markup_gives_activities_or_a_reason(lines):
    text = "\n".join(indent + piece for indent, piece in lines)
    for name in ("a.md", "index.rst"):
        reading = read({name: text})
        assert reading.records or reading.skipped


def test_a_link_target_does_not_stop_a_page_of_restructured_text():
    page = f".. _manual: https://example.org/manual\n\nRead it::\n\n{indent(LOOP, '    ')}\n"
    assert [each[3] for each in described({"loops.rst": page})] == ["Read it:"]


def test_a_pretext_statement_keeps_its_lists_and_an_empty_exercise_is_none():
    text = """<section><title>T</title><p>Prose.</p><exercise runestone="animation"/>
    <exercise><statement><p>Print these:<ul><li>a</li><li>b</li></ul>in order.</p>
    <dl><li><title>Then</title> stop.</li></dl></statement></exercise></section>"""
    (record,) = read_course(from_bytes([("page.ptx", text.encode())])).records
    assert record.values["statement"] == "Print these:\n\n- a\n- b\n\nin order.\n\n- **Then** stop."


def test_a_title_loses_its_emphasis_and_keeps_its_arithmetic():
    assert (
        plain_title("**Find** *the* value of 6 * 1 and 2**3") == "Find the value of 6 * 1 and 2**3"
    )


def test_a_path_in_the_text_closes_no_template_tag():
    page = f"# Loops\n\n{{{{index sum}}}}\n\nSee `/index.html`.\n\n```python\n{LOOP}\n```\n"
    assert [each["hold"] for each in values(read({"a.md": page})).values()] == [""]

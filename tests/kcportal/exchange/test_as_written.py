"""A book keeps its sections, order, links, maths and pictures."""

import io
import json
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from kcportal.bundles.actions import place_by_name
from kcportal.courses.models import Course
from kcportal.courses.templatetags.prose import prose
from kcportal.exchange.copying import copy_course
from kcportal.exchange.exports import cartridge, handout
from kcportal.exchange.models import Origin
from tests.helpers import command, run_jobs
from tests.kcportal.exchange.samples import read, values, zipped

SCRIPTED = b'<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'
TOTAL = "total = 0\nfor price in prices:\n    total += price"
LONGEST = "longest = ''\nfor word in words:\n    longest = max(longest, word, key=len)"


def png():
    buffer = io.BytesIO()
    Image.new("RGB", (3, 2)).save(buffer, "PNG")
    return buffer.getvalue()


def section(title, text, code):
    return f"## {title}\n\n{text}\n\n```python\n{code}\n```\n\n"


SUMS = section("Sums", "It is $\\sum_i p_i$, as here: ![A tree](img/tree.png)", TOTAL)
WORDS = section("Words", "Keep the best. ![A plot](img/plot.svg)", LONGEST)


@pytest.fixture
def bring(db, tmp_path):
    def bring(*sections, options=()):
        files = {"loops.md": "# Loops\n\n" + "".join(sections)}
        files |= {"img/tree.png": png(), "img/plot.svg": SCRIPTED, "img/unused.png": png() + b" "}
        (tmp_path / "book.zip").write_bytes(zipped(files))
        return command("import_course", "book", tmp_path / "book.zip", *options)

    return bring


def book():
    return Course.objects.get(slug="book")


def test_a_picture_is_stored_once_and_served_to_anyone_without_scripts(bring, client):
    bring(SUMS, WORDS)
    bring(SUMS, WORDS)
    tree, plot = (book().pictures.get(media_type__contains=each) for each in ("png", "svg"))
    statement = prose(book().activities.first().statement)

    assert f'<img src="/s/pictures/{tree.digest}" alt="A tree"' in statement
    assert client.get(f"/s/pictures/{tree.digest}").content == png()
    assert "sandbox" in client.get(f"/s/pictures/{plot.digest}")["Content-Security-Policy"]
    assert client.get(f"/s/pictures/{'0' * 32}").status_code == 404


@pytest.mark.parametrize("data", [b"<html>", png() + bytes(3 * 1024**2)], ids=["page", "huge"])
def test_what_is_no_picture_or_too_large_leaves_its_description(data):
    (activity,) = values(read({"loops.md": SUMS, "img/tree.png": data})).values()
    assert activity["statement"].endswith("(A picture is missing here: A tree)")


@pytest.mark.parametrize("layout", ["jsonl", "csv"])
def test_an_export_comes_back_with_its_places_and_pictures(bring, tmp_path, layout):
    bring(SUMS, WORDS, options=["--site", "https://example.org/book/"])
    before = command("export_course", "book", "--format", "jsonl")
    (tmp_path / f"a.{layout}").write_text(command("export_course", "book", "--format", layout))
    if layout == "jsonl":  # it holds the pictures themselves
        book().delete()
    command("import_course", "again", tmp_path / f"a.{layout}")
    Course.objects.filter(slug="book").delete()

    assert command("export_course", "again", "--format", "jsonl") == before
    assert json.loads(before.split("\n")[0])["section"] == "Sums"


def test_pictures_go_into_copies_handouts_and_cartridges(bring, instructor):
    bring(SUMS, WORDS)
    course = copy_course(book(), "Next term", instructor.user)
    book().delete()
    pks = course.activities.values_list("pk", flat=True)
    place_by_name(course, instructor.user, dict.fromkeys(pks, "Both"))
    archive = zipfile.ZipFile(io.BytesIO(b"".join(cartridge.write(course))))
    name = course.pictures.get(media_type="image/png").digest + ".png"

    assert '<img src="data:image/png;base64,' in handout.handout(
        course.bundles.get(), solutions=False
    )
    assert f'<img src="{name}"' in archive.read("pages/sums.html").decode()
    assert archive.read(f"pages/{name}") == png()


def test_a_section_put_in_takes_its_place_and_changes_no_other(bring):
    bring(WORDS)
    assert "1 new, 0 changed, 1 unchanged" in bring(SUMS, WORDS)
    assert [each.section for each in book().activities.in_teaching_order()] == ["Sums", "Words"]


def test_the_address_of_a_book_is_remembered(bring):
    bring(WORDS, options=["--site", "https://example.org/book/index.html"])
    bring(SUMS, WORDS)
    assert book().activities.get(section="Sums").url == "https://example.org/book/loops.html#sums"


def test_the_address_is_given_in_the_preview(instructor, course):
    file = SimpleUploadedFile("loops.md", WORDS.encode())
    address = instructor.post("/courses/cs1/import/", {"files": file}).url
    run_jobs()
    instructor.post(f"{address}change/", {"do": "site", "site": "example.org/book"})
    run_jobs()
    (row,) = instructor.get(address).context["page"]
    assert row.record["values"]["url"] == "https://example.org/book/loops.html#words"


def test_the_drafts_of_a_listing_are_one_series():
    drafts = [TOTAL, f"{TOTAL}\nprint(total)", LONGEST]
    page = "".join(section(f"Step {n}", "Then:", code) for n, code in enumerate(drafts))
    series = [each["series"] for each in values(read({"a.md": page})).values()]
    assert series == ["a.md#step-0", "a.md#step-0", ""]


@pytest.mark.parametrize(
    ("statement", "shown"),
    [
        ("So $x^2$ it is.", "<msup><mi>x</mi><mn>2</mn></msup>"),
        ("$$\n{n! \\over r!}\n$$", "<mfrac>"),
        ("$\\text{<b>bold</b>}$", "&lt;b&gt;"),
        ("$\\frac{1}{$", "<code>\\frac{1}{</code>"),
        ("It costs $5, or $10 for two.", "It costs $5, or $10 for two."),
        ("Print ${a}${b} now.", "Print ${a}${b} now."),
        ("![Far](https://example.org/a.png)", '<a href="https://example.org/a.png"'),
    ],
)
def test_maths_is_drawn_and_other_text_is_left_alone(statement, shown):
    assert shown in prose(statement)


def test_what_an_earlier_release_imported_is_updated_in_place_or_held(bring, load):
    task = "Write a program that adds up all the `prices` of a basket."
    other_way = "total = sum(price for price in prices)\nprint(total)"
    earlier = [
        {"id": "loops.md#task~2", "kind": "challenge", "statement": task.replace("`", "")},
        {"id": "loops.md#solution", "kind": "example", "code": other_way},
    ]
    load(earlier, "book")
    for origin in Origin.objects.all():  # it knew nothing of holds
        del origin.digests["hold"]
        origin.save()
    challenge, example = book().activities.all()

    summary = bring(f"## Exercise\n\n{task}\n\n", section("Solution", "So:", TOTAL))

    assert "0 new, 2 changed" in summary
    assert book().activities.get(pk=challenge.pk).code == TOTAL
    assert book().activities.get(pk=example.pk).hold == "left-over"


def test_a_formula_in_brackets_is_one_too():
    page = section("Sums", r"Add \(1 + \frac12\) to the list \[sic\].", TOTAL)
    (activity,) = values(read({"a.md": page})).values()
    assert activity["statement"] == r"Add $1 + \frac12$ to the list [sic]."


def test_a_repository_is_linked_by_its_files():
    (activity,) = values(read({"a.md": WORDS}, site="https://github.com/owner/book")).values()
    assert activity["url"] == "https://github.com/owner/book/blob/HEAD/a.md"

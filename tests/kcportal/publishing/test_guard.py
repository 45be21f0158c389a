"""Pages, the cartridge and the printed bundle all keep back what is held or spoils a challenge."""

import pytest

from kcportal.courses.activities import save_activity
from kcportal.publishing.actions import publish
from kcportal.recommendations.decisions import decide
from kcportal.training.actions import train_now
from tests.helpers import OpenForm, command, hints, text_of
from tests.kcportal.publishing.students import all_that_students_get
from tests.programs import DISTANCE

PAGE = "/courses/cs1/publish/"
TRIP = {"id": "trip", "title": "Trip", "kind": "challenge", "bundle": "B", "statement": "Add."}
TRIP |= {"code": DISTANCE, "blanks": [3]}
MATE = {"id": "mate", "title": "Mate", "bundle": "B", "code": "while on:\n    km = km + leg"}


def ways_out(instructor, course, text):
    return [name for name, got in all_that_students_get(instructor, course).items() if text in got]


EVERYWHERE = ["pages", "cartridge", "handouts"]


def test_a_held_activity_is_nowhere_until_it_is_released(instructor, course, load):
    held = {"id": "held", "title": "Held", "bundle": "B", "code": "km = legs + 1", "hold": "test"}
    load([held, TRIP])
    train_now(course)
    one, trip = (course.activities.get(key=key) for key in ("held", "trip"))
    decide(one, trip, "pin", instructor.user)
    assert ways_out(instructor, course, "Held") == []
    assert "It looks like a test (1)" in text_of(instructor.get(PAGE))

    OpenForm(instructor, PAGE, "form:has([name=reason])").send()
    load([held])
    assert ways_out(instructor, course, "legs + 1") == EVERYWHERE
    load([held | {"code": "km = legs + 1\nprint(km)"}])
    assert ways_out(instructor, course, "legs + 1") == []


def test_a_hold_survives_an_export_and_a_release_can_be_undone(instructor, course, load, tmp_path):
    load([MATE | {"hold": "concealed"}])
    command("export_course", "cs1", "--format", "csv", "--output", tmp_path / "out.csv")
    command("import_course", "again", tmp_path / "out.csv")
    assert '"hold": "concealed"' in command("export_course", "again")

    instructor.post(f"{PAGE}held/", {"activity": course.activities.get(key="mate").pk})
    assert not course.activities.exclude(hold="").exists()
    instructor.post(course.changes.first().undo_url)
    assert course.activities.get(key="mate").hold == "concealed"


def test_a_mate_that_spoils_stays_back_until_confirmed_and_is_never_help(instructor, course, load):
    load([TRIP, MATE])
    train_now(course)
    trip, mate = (course.activities.get(key=key) for key in ("trip", "mate"))
    decide(trip, mate, "pin", instructor.user)
    assert ways_out(instructor, course, "km + leg") == []
    assert ways_out(instructor, course, "for leg in trip") == EVERYWHERE
    listed = text_of(instructor.get(f"{PAGE}spoilers/"))
    assert "“Mate” shows a line that is blanked in “Trip”" in listed

    OpenForm(instructor, f"{PAGE}spoilers/", "li form").send(
        leaks=instructor.get("/api/v1/courses/cs1/spoilers/").json()["results"][0]["digest"]
    )
    assert ways_out(instructor, course, "km + leg") == EVERYWHERE
    assert "Mate" not in hints(publish(course), trip)

    mate.code += "\nprint(km)"
    save_activity(mate)
    assert ways_out(instructor, course, "km + leg") == []


@pytest.mark.parametrize(
    "rows",
    [
        [TRIP | {"statement": "Write `km = km + leg`."}],
        [TRIP | {"statement": f"```\n{DISTANCE}```", "blanks": []}],
        [TRIP | {"starter": "# km = km + leg"}],
        [TRIP, TRIP | {"id": "variation", "blanks": [1]}],
        [TRIP, MATE | {"code": "x = 1", "notes": {"1": "Or `km = km + leg`"}}],
    ],
)
def test_no_statement_starter_note_or_variation_gives_the_answer(instructor, course, load, rows):
    load(rows)
    assert ways_out(instructor, course, "km + leg") == []


def test_a_challenge_with_nothing_to_show_is_not_published(instructor, course, load):
    load([TRIP | {"statement": "", "blanks": []}, MATE | {"code": "x = 1"}])
    assert ways_out(instructor, course, "Trip") == []


def test_a_large_bundle_is_paged_and_a_link_finds_its_page(client, course, load):
    load([{"id": n, "title": f"Step {n}.", "bundle": "B", "code": f"x = {n}"} for n in range(30)])
    link = f"{publish(course).get_absolute_url()}?activity={course.activities.last().pk}"
    page = text_of(client.get(link))
    assert ("Step 29." in page, "Step 0." in page, "Previous" in page) == (True, False, True)

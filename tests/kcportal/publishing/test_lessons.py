"""A published topic as its students read it."""

from datetime import timedelta
from itertools import chain

import pytest
from bs4 import BeautifulSoup
from django.test import Client
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from kcportal.bundles.actions import Offer, accept
from kcportal.bundles.lessons import Unit
from kcportal.courses.for_students import shuffled
from kcportal.courses.models import Course
from kcportal.editing.actions import edit_activity
from kcportal.history.undoing import undo
from kcportal.preparing.actions import choose
from kcportal.publishing.actions import publish
from kcportal.publishing.contents import pages_of
from kcportal.publishing.models import Publication
from kcportal.publishing.shortfalls import shortfalls_of
from kcportal.publishing.withheld import confirm, unconfirmed_leaks
from kcportal.training.actions import train_now
from tests.helpers import OpenForm, command, hints, text_of
from tests.kcportal.publishing.students import all_that_students_get
from tests.programs import ROWS

BOOK = """
Tallies
=======

Getting started
---------------

A tally begins empty [*]_.

.. code-block:: python

   tally = {}
   tally["pear"] = 1
   print(tally)

The output is:

.. code-block:: text

   {'pear': 1}

Counting
--------

This counts the letters.

.. code-block:: python

   counts = {}
   for letter in word:
       if letter not in counts:
           counts[letter] = 0
       counts[letter] += 1
   print(counts)

Try replacing lines 2-5 above with this loop:

.. code-block:: python

   for ch in word:
       counts[ch] = counts.get(ch, 0) + 1

.. mchoice:: quiz
   :answer_a: True

   What is printed?

   .. code-block:: python

      prices = {"tea": 2}
      print("tea" in prices)

Practice
--------

**Exercise**

Votes come in one by one.

.. actex:: votes

   Write a program that counts the votes for each name.
   ~~~~
   votes = ["a", "b", "a"]

.. parsonsprob:: longest

   Put <code>best</code> together.<br>It finds the longest word.
   -----
   best = ""
   =====
   for word in words:
   =====
       if len(word) > len(best):
           best = word
   =====
       if word &gt; best: #paired
   =====
   print(best)
"""


@pytest.fixture
def book(db, tmp_path, admin):
    (tmp_path / "tallies.rst").write_text(BOOK)
    command("import_course", "book", tmp_path / "tallies.rst", "--site", "https://example.org")
    course = Course.objects.get(slug="book")
    train_now(course)
    course.refresh_from_db()
    return course


def soup_of(publication, query=""):
    return BeautifulSoup(Client().get(publication.get_absolute_url() + query).text, "html.parser")


def outline_of(publication):
    parts = soup_of(publication).select("main > section > h2, .bundle-name, article > header h2")
    return [" ".join(each.text.split()) for each in parts]


def test_a_lesson_follows_its_book_with_bundles_in_their_place(book, admin):
    _, counting, _, votes, _ = book.activities.order_by("place")
    accept(book, admin.user, [Offer([counting.pk, votes.pk], "Letters and votes")])
    assert outline_of(publish(book)) == [
        *("Getting started", "Example 1"),
        *("Counting", "Letters and votes", "Example 2", "Challenge 1", "Example 3"),
        *("Practice", "Challenge 2: Put best together"),
    ]


def test_a_lesson_has_output_blocks_links_and_no_markup(book):
    soup = soup_of(publish(book))
    assert soup.select_one(".output pre").text == "{'pear': 1}"
    blocks = [each.text for each in soup.select(".blocks pre")]
    assert len(blocks) == 5
    assert "if word > best:" in blocks
    assert soup.select_one("a[href='https://example.org/tallies.html#votes']")
    text = " ".join(soup.get_text().split())
    assert "A tally begins empty." in text
    assert "Votes come in one by one. Write a program" in text
    assert "Put best together. It finds" in text


def test_help_that_is_a_few_changed_lines_comes_with_its_listing(book, admin):
    _, _, change, votes, _ = book.activities.order_by("place")
    choose(admin.user, votes, change)
    help = soup_of(publish(book)).select_one(f"#activity-{votes.pk} .stuck")
    whole, lines = (each.text for each in help.select(".code"))
    assert "not in counts" in whole
    assert "counts.get" in lines


def test_output_and_blocks_survive_an_export_and_output_goes_with_its_code(book, admin, tmp_path):
    for suffix in ("jsonl", "csv"):
        path = tmp_path / f"copy.{suffix}"
        path.write_bytes(admin.get(f"/courses/book/export/{suffix}/").getvalue())
        command("import_course", suffix, path)
        copy = Course.objects.get(slug=suffix).activities.order_by("place")
        original = book.activities.order_by("place")
        assert [(a.output, a.blocks) for a in copy] == [(a.output, a.blocks) for a in original]
    example = book.activities.exclude(output="").get()
    example.code = example.code.replace("pear", "plum")
    change = edit_activity(example, admin.user)
    assert not book.activities.exclude(output="").exists()
    undo(change, admin.user)
    assert book.activities.exclude(output="").get().output == "{'pear': 1}"


def test_a_solution_elsewhere_in_the_topic_is_kept_back_until_confirmed(
    course, load, instructor, activities
):
    load([ROWS[1] | {"id": "twin", "title": "Twin", "kind": "example"}])
    accept(course, instructor.user, [Offer([course.activities.get(key="twin").pk], "Alone")])
    assert not any("Twin" in each for each in all_that_students_get(instructor, course).values())
    confirm(course, instructor.user, [leak.digest for leak in unconfirmed_leaks(course)])
    assert all("Twin" in each for each in all_that_students_get(instructor, course).values())


def test_nothing_opens_before_its_date_by_any_link(instructor, trained, activities, monkeypatch):
    total, distance = activities["total"], activities["distance"]
    whole = publish(trained).get_absolute_url()
    opening = timezone.now() + timedelta(days=7)
    selector = f"form:has([name=of_topic][value='{total.topic_id}'])"
    form = OpenForm(instructor, "/courses/cs1/publish/", selector)
    form.send(terms=1, opens_at=f"{opening:%Y-%m-%dT%H:%M}")
    week = trained.publications.get(topic=total.topic)
    assert f"It opens on {opening:%A}" in text_of(Client().get(week.get_absolute_url()))
    assert Client().get(f"{whole}?activity={total.pk}").status_code == 404
    assert "Total" not in Client().get(whole).text
    assert (
        "Total" in instructor.get(f"/courses/cs1/publish/preview/?of_topic={total.topic_id}").text
    )

    monkeypatch.setattr(timezone, "now", lambda: opening + timedelta(minutes=1))
    assert hints(week, distance)[0] == "Total"
    assert "Total" in Client().get(whole).text


def test_publish_says_what_students_would_miss(instructor, course, activities):
    distance, echo = activities["distance"], activities["echo"]

    def kinds():
        course.refresh_from_db()
        publication = Publication(course=course, topic=distance.topic)
        return [each.kind for each in shortfalls_of(publication)]

    assert kinds() == ["untrained", "unprepared"]
    train_now(course)
    for challenge in distance.topic.activities.filter(kind="challenge"):
        choose(instructor.user, challenge, echo)
    assert kinds() == ["unpublished-help"]
    week = publish(course, distance.topic)
    assert "Echo" not in hints(week, distance)
    publish(course, echo.topic)
    assert kinds() == []
    assert hints(week, distance) == ["Echo"]


@given(st.lists(st.text("ab ", min_size=1).filter(str.strip), min_size=2, unique_by=str.strip))
def test_a_puzzle_has_all_its_blocks_and_is_never_in_order(blocks):
    bare = [block.lstrip() for block in blocks]
    assert sorted(shuffled(blocks)) == sorted(bare)
    assert list(shuffled(blocks)) != bare


@given(st.lists(st.tuples(st.integers(1, 60), st.sampled_from(["", "A", "B"]))))
def test_pages_are_short_and_hold_everything_in_order(sizes):
    numbers = iter(range(10_000))
    units = [Unit(None, tuple(next(numbers) for _ in range(n)), None, s) for n, s in sizes]
    pages = [[pk for unit in page for pk in unit.members] for page in pages_of(units)]
    assert list(chain(*pages)) == [pk for unit in units for pk in unit.members]
    assert all(0 < len(page) <= 24 for page in pages)


def test_a_topics_limit_to_chosen_help_holds_in_the_courses_link(trained, activities):
    distance = activities["distance"]
    whole = publish(trained)
    assert hints(whole, distance)
    publish(trained, distance.topic, only_chosen_help=True)
    assert not hints(whole, distance)


def test_an_example_with_a_puzzles_lines_is_no_help_with_it(book, admin):
    puzzle = book.activities.order_by("place").last()
    example = book.activities.order_by("place").first()
    example.code = f"{puzzle.code}\nprint('Done')"
    edit_activity(example, admin.user)
    assert "len(word)" not in soup_of(publish(book)).select_one("article .code").text
    assert example.title not in hints(publish(book), puzzle)

from itertools import permutations

import pytest
from bs4 import BeautifulSoup

from kcportal.recommendations.catalogue import catalogue_of
from kcportal.server.demo import create_demo_course
from kcportal.training.actions import train_now
from tests.helpers import OpenForm, table, text_of
from tests.programs import TOTAL


def edit(client, key, **fields):
    return kc_form(client, key).send(**fields)


def kc_form(client, key):
    return OpenForm(client, f"/courses/cs1/kcs/{key}/", "form[action$='edit/']")


def compared(client, activities):
    address = f"{activities['total'].get_absolute_url()}compare/{activities['distance'].pk}/"
    return client.get(address).context["comparison"]


def test_the_inventory_says_where_a_kc_first_appears(ta, trained):
    cards = {
        kc.name: (kc, s) for (kc, _), s in ta.get("/courses/cs1/kcs/?q=recurs").context["rows"]
    }
    kc, snippet = cards["Recursion"]
    assert kc.first_topic.name == "Recursion"
    assert {kc.catalogue.entries[row].key for row in kc.rows} == {"factorial", "doubling"}
    assert list(snippet.lines) == [1, 2, 3, 4]
    assert "Running total in a loop" not in cards


def test_a_new_name_survives_retraining(instructor, trained, activities):
    edit(instructor, "TOTAL", name="Accumulator")
    train_now(trained, seed=5)
    assert compared(instructor, activities).leading[0].name == "Accumulator"


def test_merged_kcs_are_one_and_the_score_stays(instructor, trained, activities):
    before = compared(instructor, activities)
    edit(instructor, "EACH_LOOP", merged_into="TOTAL")
    after = compared(instructor, activities)

    assert round(after.score, 5) == round(before.score, 5)
    assert set(after.leading[0].left) == {1, 2, 3}
    assert "EACH_LOOP" not in [share.key for share in after.shares]


def test_an_ignored_kc_adds_nothing(instructor, trained, activities):
    edit(instructor, "TOTAL", ignored="on")
    assert "TOTAL" not in [share.key for share in compared(instructor, activities).shares]


def test_an_edit_whose_kc_vanished_is_still_shown(instructor, trained):
    edit(instructor, "RECURSION", name="Calls itself")
    trained.activities.filter(topic__name="Recursion").delete()
    train_now(trained)
    assert "Calls itself" in instructor.get("/courses/cs1/kcs/").text


def test_a_comparison_names_what_else_is_needed(ta, trained, activities):
    address = f"{activities['total'].get_absolute_url()}compare/{activities['record'].pk}/"
    assert ta.get(address).context["comparison"].needs == ["Best so far"]


def test_pasted_java_finds_its_python_twin_and_is_not_saved(ta, trained):
    code = "int sum = 0;\nfor (int x : xs) sum += x;\nSystem.out.println(sum);"
    first = ta.post("/courses/cs1/paste/", {"code": code}).context["comparisons"][0]
    assert first.right.key in ("total", "distance")
    assert set(first.leading[0].left) == {1, 2}
    assert trained.activities.count() == 8


def test_code_unlike_the_course_is_told_so(ta, trained):
    assert "Nothing here is close" not in ta.post("/courses/cs1/paste/", {"code": TOTAL}).text
    page = ta.post("/courses/cs1/paste/", {"code": "class A(B):\n def f(self): self.x = {}"})
    assert "Nothing here is close" in page.text


def test_an_older_form_changes_only_what_its_author_changed(instructor, colleague, trained):
    older = kc_form(colleague, "TOTAL")
    edit(instructor, "TOTAL", name="Accumulator", description="One\r\nTwo")
    older.send(ignored="on")
    assert "Someone else has just changed" in text_of(older.send(name="Sum"))
    stored = trained.kc_edits.values_list("name", "description", "ignored").get()
    assert stored == ("Accumulator", "One\r\nTwo", True)


def test_a_kc_that_is_merged_and_ignored_adds_nothing(instructor, trained, activities):
    edit(instructor, "EACH_LOOP", merged_into="TOTAL", ignored="on")
    assert catalogue_of(trained).tagged(activities["total"]).tags["TOTAL"] == [(2, 3)]


def test_two_kcs_cannot_have_one_name(instructor, trained):
    assert "Another KC is called" in text_of(edit(instructor, "TOTAL", name="RECURSION"))
    assert not trained.kc_edits.exists()


def test_the_amounts_shown_add_up_to_the_score_shown(ta, trained, activities):
    for left, right in permutations(activities.values(), 2):
        page = BeautifulSoup(
            ta.get(f"{left.get_absolute_url()}compare/{right.pk}/").text, "html.parser"
        )
        terms = page.select(".rest .amount")
        hundredths = [round(100 * float(each.text)) for each in terms]
        assert sum(hundredths) == round(100 * float(page.select_one(".rest .score").text))


@pytest.mark.parametrize("options", [(), ("--kind", "any"), ("--kind", "example", "--up-to-here")])
def test_the_lists_of_all_are_those_of_each(db, options):
    train_now(course := create_demo_course())
    together = table("recommend", course.slug, *options)
    for key in course.activities.values_list("key", flat=True)[::7]:
        alone = table("recommend", course.slug, "--activity", key, *options)
        assert [row for row in together if row["activity"] == key] == alone
    assert len(together) > course.activities.count()


def test_a_comparison_opens_with_its_point(ta, trained, activities, load):
    assert compared(ta, activities).point == "Both start a total at zero, and add each value to it."

    load(
        [
            {
                "id": "open",
                "kind": "challenge",
                "code": "",
                "statement": "Find the sum of the prices.",
            }
        ]
    )
    address = trained.activities.get(key="open").get_absolute_url()
    comparison = ta.get(f"{address}compare/{activities['total'].pk}/").context["comparison"]
    assert comparison.point.endswith(
        "shows how to start a total at zero, and add each value to it."
    )
    assert not comparison.leading[0].left

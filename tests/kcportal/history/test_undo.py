import pytest

from kcportal.audits.actions import give_verdict
from kcportal.bundles import actions
from kcportal.common.edits import Edit
from kcportal.common.errors import Conflict, Refused
from kcportal.courses.activities import change_activities, save_activity
from kcportal.history.deletion import delete_activities
from kcportal.history.undoing import undo
from kcportal.recommendations.decisions import decide
from kcportal.recommendations.kcs import KcBook, edit_kc
from tests.helpers import OpenForm, command, run_jobs, text_of

LIST = "/courses/cs1/activities/"


def exports():
    run_jobs()
    styles = ("jsonl", "verdicts", "recommendations")
    return [command("export_course", "cs1", "--format", style) for style in styles]


def test_deleted_activities_return_with_all_that_was_said_of_them(instructor, trained, activities):
    user, total, distance = instructor.user, activities["total"], activities["distance"]
    actions.create_bundle(trained, user, "Sums", {total.pk: None, distance.pk: None})
    give_verdict(user, total, distance, rating="good")
    give_verdict(user, activities["echo"], activities["record"], rating="wrong", better=total)
    decide(total, activities["guests"], "pin", user)
    before = exports()

    page = instructor.post(f"{LIST}delete/", {"activities": [total.pk, distance.pk]}, follow=True)
    assert "Deleted “Total” and “Distance”. Undo" in text_of(page)
    assert not any(key in export for key in ("total", "distance") for export in exports())
    assert (trained.bundles.count(), trained.decisions.count()) == (0, 0)
    assert "6 activities" in text_of(instructor.get("/"))

    instructor.post(trained.changes.first().undo_url)
    assert exports() == before
    instructor.post(trained.changes.first().undo_url)
    assert (trained.activities.count(), trained.bundles.count()) == (6, 0)


def test_a_pair_returns_once_both_are_back_in_any_order(instructor, course, activities):
    decide(activities["total"], activities["echo"], "block", instructor.user)
    deletions = [
        delete_activities(course, instructor.user, [activities[key].pk])
        for key in ("total", "echo")
    ]
    for deletion, decisions in zip(deletions, (0, 1), strict=True):
        undo(deletion, instructor.user)
        assert course.decisions.count() == decisions


def test_all_that_a_search_found_are_deleted_unless_the_list_has_changed(instructor, course):
    for seen, left in [(3, 8), (4, 4)]:
        instructor.post(f"{LIST}delete/?kind=challenge", {"all": seen})
        assert course.activities.count() == left


def test_an_activity_does_not_return_while_another_has_its_id(instructor, course, activities, load):
    deletion = delete_activities(course, instructor.user, [activities["total"].pk])
    save_activity(type(activities["total"])(course=course, key="total", title="New", code="x = 1"))
    with pytest.raises(Conflict, match="“New” now has the id total"):
        undo(deletion, instructor.user)


def test_a_deleted_activity_cannot_be_pinned(instructor, course, activities):
    delete_activities(course, instructor.user, [activities["total"].pk])
    with pytest.raises(Conflict, match="deleted"):
        decide(activities["total"], activities["echo"], "pin", instructor.user)


def test_pins_and_blocks_are_undone_with_their_authors(instructor, colleague, course, activities):
    pair = activities["total"], activities["echo"]
    decide(*pair, "pin", colleague.user)
    decide(*pair, "block", instructor.user)
    assert course.changes.first().summary == "Blocked “Total” and “Echo”"

    undo(course.changes.first(), instructor.user)
    assert str(course.decisions.get()) == "Pinned by colleague"
    with pytest.raises(Conflict, match="Pinned by colleague"):
        decide(*pair, "block", instructor.user, seen="")


def test_undoing_a_merge_also_returns_what_was_merged_into_it(instructor, course):
    edit_kc(course, instructor.user, "COUNT", Edit({"merged_into": "TOTAL"}))
    merge = edit_kc(course, instructor.user, "TOTAL", Edit({"merged_into": "PRODUCT"}))
    assert KcBook(course).merges == {"COUNT": "PRODUCT", "TOTAL": "PRODUCT"}
    undo(merge, instructor.user)
    assert KcBook(course).merges == {"COUNT": "TOTAL"}


def test_undo_cannot_give_two_kcs_one_name(instructor, course):
    edit_kc(course, instructor.user, "TOTAL", Edit({"name": "Sum"}))
    renaming = edit_kc(course, instructor.user, "TOTAL", Edit({"name": "Adding up"}))
    edit_kc(course, instructor.user, "COUNT", Edit({"name": "Sum"}))
    with pytest.raises(Refused, match="Another KC"):
        undo(renaming, instructor.user)


def test_undo_keeps_a_later_edit_and_names_it(instructor, course, activities):
    total, distance = activities["total"], activities["distance"]
    seen = {total.pk: total.topic_id, distance.pk: distance.topic_id}
    actions.relabel(course, instructor.user, seen, "topic", None)
    change_activities(
        course, course.activities.filter(pk=total.pk), topic=course.topics.get(name="Input")
    )

    page = instructor.post(course.changes.get().undo_url, follow=True)
    assert "Undone, except for “Total”, edited since." in text_of(page)
    assert [each.topic.name for each in course.activities.all()[:2]] == ["Input", "Loops"]


def test_a_step_that_was_built_upon_names_the_later_one(instructor, colleague, course, activities):
    total = activities["total"].pk
    bundle = actions.create_bundle(course, instructor.user, "Sums", {total: None})
    actions.create_bundle(course, colleague.user, "Other", {total: bundle.pk})
    with pytest.raises(Conflict, match=r"by colleague .* Created “Other” with “Total”"):
        undo(course.changes.last(), instructor.user)


def test_the_board_offers_to_undo_only_ones_own_steps(instructor, colleague, course, activities):
    actions.create_bundle(course, colleague.user, "Theirs", {activities["echo"].pk: None})
    actions.create_bundle(course, instructor.user, "Mine", {activities["total"].pk: None})
    page = OpenForm(instructor, "/courses/cs1/bundles/", "form:has(#undo)").send()
    assert 'id="undo"' not in page.text
    assert course.bundles.get().name == "Theirs"


def test_an_edit_is_undone_and_redone(instructor, course, activities):
    before = command("export_course", "cs1")
    form = OpenForm(instructor, f"{LIST}{activities['distance'].pk}/edit/", "#activity")
    page = form.send(
        title="New", code="x = 1\ny = 2", topic_name="Input", kind="example", blanks=[1]
    )
    after = command("export_course", "cs1")
    assert "Saved. Undo" in text_of(page)
    for state in (before, after):
        undo(course.changes.first(), instructor.user)
        assert command("export_course", "cs1") == state


def test_an_edit_that_an_import_has_overtaken_is_not_called_undone(instructor, course, activities):
    OpenForm(instructor, f"{LIST}{activities['total'].pk}/edit/", "#activity").send(title="New")
    change_activities(course, course.activities.filter(key="total"), code="x = 1")
    with pytest.raises(Conflict, match="edited since"):
        undo(course.changes.first(), instructor.user)


def test_a_split_keeps_statement_and_bundle_and_is_undone_whole(instructor, course, load):
    code = "def f():\n    return 1\ndef g():\n    return 2"
    load([{"id": "all", "statement": "Two helpers.", "bundle": "B", "code": code}])
    before = command("export_course", "cs1")
    instructor.post(f"{course.activities.get(key='all').get_absolute_url()}split/")
    parts = course.activities.filter(placement__bundle__name="B")
    assert [(each.title, each.statement) for each in parts] == [(n, "Two helpers.") for n in "fg"]
    undo(course.changes.first(), instructor.user)
    assert command("export_course", "cs1") == before


@pytest.fixture
def moved(instructor, course, activities):
    """Total has been moved from A to B. Then a colleague gets to work on A and C."""
    total, distance, echo, guests = (
        activities[k].pk for k in ("total", "distance", "echo", "guests")
    )
    offers = [
        actions.Offer([total, distance], "A"),
        actions.Offer([echo], "B"),
        actions.Offer([guests], "C"),
    ]
    a, b, c = actions.accept(course, instructor.user, offers)
    actions.move(course, instructor.user, {total: a.pk}, b.pk)
    return course.changes.first(), a, c


def test_undoing_a_move_follows_a_merge(instructor, colleague, course, moved):
    move, a, c = moved
    actions.merge(course, colleague.user, {c.pk: None, a.pk: None})
    undo(move, instructor.user)
    assert course.activities.get(key="total").placement.bundle == c


def test_undoing_a_move_into_a_deleted_bundle_is_refused(instructor, colleague, course, moved):
    move, a, _ = moved
    actions.delete_bundle(course, colleague.user, a.pk, None)
    with pytest.raises(Conflict, match="“Total” came from has been deleted"):
        undo(move, instructor.user)

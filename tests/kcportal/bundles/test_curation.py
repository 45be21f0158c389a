import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kcportal.bundles import actions
from kcportal.bundles.actions import Offer, accept
from kcportal.bundles.proposals import Proposer
from kcportal.common.edits import Edit
from kcportal.common.errors import Conflict, Refused
from kcportal.history.deletion import delete_activities
from kcportal.history.undoing import undo
from kcportal.recommendations.catalogue import catalogue_of
from kcportal.recommendations.decisions import decide
from kcportal.recommendations.kcs import edit_kc
from kcportal.training.actions import train_now
from tests.helpers import OpenForm, command, text_of


def bundles(course):
    return {b.name: [p.activity.key for p in b.placements.all()] for b in course.bundles.all()}


def curation(course):
    rows = (course.bundles, course.rejections, course.decisions, course.kc_edits)
    return command("export_course", course.slug), [list(each.values()) for each in rows]


def catalogue(course):
    course.refresh_from_db()
    return catalogue_of(course)


def proposed(course, cut=None):
    proposals = Proposer(catalogue(course), cut).propose()
    return {(p.bundle and p.bundle.name, *(m.key for m in p.members)): p for p in proposals}


@pytest.fixture
def bundle(course, instructor, activities):
    def bundle(name, *keys):
        return actions.accept(
            course, instructor.user, [Offer([activities[k].pk for k in keys], name)]
        )[0]

    return bundle


def test_all_strong_proposals_are_accepted_at_once_with_the_pages_edits(instructor, trained):
    pks = proposed(trained)[None, "total", "distance"].offer.activities
    offers = [{"proposed": pks, "ticked": pks, "name": "Mine"}]
    instructor.post(f"{BOARD}answer/", {"do": "accept-all", "offers": json.dumps(offers)})
    assert bundles(trained)["Mine"] == ["total", "distance"]
    assert (len(bundles(trained)), trained.changes.count()) == (4, 1)


def test_an_existing_bundle_is_offered_additions_and_never_merged(trained, bundle):
    bundle("Sums", "total")
    bundle("A", "tallest")
    bundle("B", "record")
    offered = proposed(trained)
    assert ("Sums", "distance") in offered
    assert not {"A", "B"} & {key[0] for key in offered}


def test_a_rejected_proposal_stays_away_at_any_cut_and_after_retraining(instructor, trained):
    actions.reject(trained, instructor.user, proposed(trained)[None, "total", "distance"].offer)
    train_now(trained, seed=2)
    assert not any({"total", "distance"} <= set(key) for key in proposed(trained, 0.05))


def test_split_merge_and_rename(course, instructor, activities, bundle):
    whole, user = bundle("All", "total", "distance", "echo"), instructor.user
    part = actions.create_bundle(course, user, "all", {activities["echo"].pk: whole.pk})
    assert bundles(course) == {"All": ["total", "distance"], "all (2)": ["echo"]}
    with pytest.raises(Refused, match="Another bundle"):
        actions.rename(course, user, part.pk, Edit({"name": "ALL"}))
    actions.merge(course, user, {part.pk: part.etag, whole.pk: whole.etag})
    assert bundles(course) == {"all (2)": ["echo", "total", "distance"]}


def test_an_edit_of_what_someone_else_changed_is_refused_aloud(
    course, instructor, bundle, activities
):
    sums = bundle("Sums", "total")
    seen = sums.etag
    actions.move(course, instructor.user, {activities["distance"].pk: None}, sums.pk)

    page = instructor.post(
        f"/courses/cs1/bundles/{sums.pk}/", {"etag": seen, "do": "delete"}, follow=True
    )
    assert "Someone else changed “Sums”" in page.text
    with pytest.raises(Conflict):
        bundle("Other", "distance")
    assert bundles(course) == {"Sums": ["total", "distance"]}


def test_undo_leaves_other_work_alone(course, instructor, bundle, activities):
    sums, _ = bundle("Sums", "total"), bundle("Loops", "echo")
    actions.move(course, instructor.user, {activities["distance"].pk: None}, sums.pk)
    _, loops_made, sums_made = course.changes.all()

    undo(loops_made, instructor.user)
    assert bundles(course) == {"Sums": ["total", "distance"]}
    undo(sums_made, instructor.user)
    assert bundles(course) == {"Sums": ["distance"]}


def test_undo_passes_over_a_deleted_activity(course, instructor, bundle, activities):
    actions.delete_bundle(course, instructor.user, bundle("Sums", "total", "distance").pk, None)
    step = course.changes.first()
    delete_activities(course, instructor.user, [activities["total"].pk])
    assert undo(step, instructor.user) == "Undone, except for “Total”, deleted since."
    assert bundles(course) == {"Sums": ["distance"]}


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.integers(0, 9), st.sets(st.integers(0, 7), min_size=1)), max_size=8))
def test_undoing_every_step_restores_the_course(course, instructor, steps):
    user, pks = instructor.user, [activity.pk for activity in course.activities.all()]
    start, mark = curation(course), course.changes.count()
    for what, picks in steps:
        picked = course.activities.filter(pk__in=[pks[at] for at in picks])
        origins = dict(picked.values_list("pk", "placement__bundle"))
        if not origins:
            continue
        existing = [bundle.pk for bundle in course.bundles.all()]
        match what, existing:
            case 1, [*_, last]:
                actions.move(course, user, origins, last)
            case 2, [first, *_]:
                actions.delete_bundle(course, user, first, None)
            case 3, [first, second, *_]:
                actions.merge(course, user, {second: None, first: None})
            case 4, _:
                seen = dict(picked.values_list("pk", "topic"))
                actions.relabel(course, user, seen, "topic", course.topics.last())
            case 5, [first, second, *_]:
                actions.swap(course, user, first, second)
            case 6, _:
                actions.reject(course, user, Offer([pk for pk in origins if not origins[pk]]))
            case 7, _:
                delete_activities(course, user, origins)
            case 8, _ if len(picked) > 1:
                decide(picked[0], picked[1], ["pin", "block", ""][len(picked) % 3], user)
            case 9, _:
                edit_kc(course, user, "TOTAL", Edit({"name": str(picks)}))
            case _:
                actions.create_bundle(course, user, "B", origins)
    for change in list(course.changes.all())[: course.changes.count() - mark]:
        assert undo(change, user) == ""
    assert curation(course) == start


BOARD = "/courses/cs1/bundles/"


@pytest.fixture
def trio(instructor, course, load):
    """The form of a proposal of three, and their numbers."""
    load(
        [
            {
                "id": "misfit",
                "title": "Misfit",
                "kind": "challenge",
                "topic": "Loops",
                "code": "s = 0\nfor x in xs:\n    s += x\nprint(-s)",
            }
        ]
    )
    train_now(course)
    pks = proposed(course)[None, "total", "distance", "misfit"].offer.activities
    return OpenForm(instructor, BOARD, f".proposal:has([name=proposed][value='{pks[0]}'])"), pks


def test_an_unticked_member_is_not_proposed_for_that_bundle_again(course, trio):
    form, pks = trio
    form.send(do="accept", ticked=pks[:2])
    assert bundles(course) == {"Running total in a loop": ["total", "distance"]}
    assert not any("misfit" in key for key in proposed(course))


def test_rejecting_with_the_misfit_unticked_keeps_the_good_pair(course, trio):
    form, pks = trio
    form.send(do="reject", ticked=pks[:2])
    assert (None, "total", "distance") in proposed(course)
    assert course.changes.get().summary == "Rejected “Misfit” beside “Total” and “Distance”"


def test_a_proposal_that_was_just_rejected_is_not_accepted(colleague, course, trio):
    form, pks = trio
    actions.reject(course, colleague.user, Offer(pks))
    assert "rejected, blocked or judged wrong" in text_of(form.send(do="accept"))
    assert bundles(course) == {}


def test_two_presses_of_move_up_leave_the_bundle_up(instructor, colleague, course, bundle):
    upper, lower = bundle("Upper", "total"), bundle("Lower", "tallest")
    for client in (instructor, colleague):
        client.post(f"{BOARD}order/", {"swap": f"{upper.pk}:{lower.pk}"})
    assert list(bundles(course)) == ["Lower", "Upper"]


def test_an_older_board_does_not_overwrite_a_topic(instructor, colleague, course, activities):
    loops, inputs, recursion = course.topics.all()
    selected = f"{activities['total'].pk}::{loops.pk}:example"
    for client, topic in ((colleague, inputs), (instructor, recursion)):
        client.post(f"{BOARD}selection/", {"do": "topic", "selected": selected, "topic": topic.pk})
    assert course.activities.get(key="total").topic == inputs


def test_the_board_makes_no_empty_bundle(instructor, course):
    instructor.post(f"{BOARD}selection/", {"do": "create", "name": "Empty"})
    assert bundles(course) == {}


def test_the_history_names_what_moved(instructor, course, bundle, activities):
    sums = bundle("Sums", "total", "distance")
    actions.move(course, instructor.user, {activities["distance"].pk: sums.pk}, None)
    assert course.changes.first().summary == "Moved “Distance” out of “Sums”"


def test_review_counts_its_proposals_and_returns_to_one_that_is_undone(instructor, trained):
    page = "/courses/cs1/bundles/review/"
    first = instructor.get(page)
    assert "1 of 4" in text_of(first)
    second = OpenForm(instructor, page, "#answer").send(do="accept")
    assert "2 of 4" in text_of(second)
    skipped = f"{page}?after={second.context['proposal'].members[0].pk}"
    back = OpenForm(instructor, skipped, "form:has([name=question])").send()
    assert back.context["proposal"].members == first.context["proposal"].members


def test_accepting_many_names_the_card_that_stops_it(instructor, trained, activities):
    total, distance = activities["total"].pk, activities["distance"].pk
    with pytest.raises(Refused, match="in the proposal “Sums”"):
        accept(trained, instructor.user, [Offer([total], "Sums", left_out=[distance])])

"""Discovered KCs, an instructor's own, and corrections to any."""

import pytest

from kcportal.accounts.models import User
from kcportal.courses.models import Course
from kcportal.exchange.copying import copy_course
from kcportal.recommendations.catalogue import catalogue_of
from kcportal.recommendations.comparison import compare
from kcportal.recommendations.inventory import inventory
from kcportal.recommendations.models import ModelFile
from recommender.model import Document
from tests.helpers import OpenForm, command, run_jobs, table, text_of
from tests.programs import TOTAL, course_with_a_plan

KCS = "/courses/cs1/kcs/"
PLANTED = [f"p{n}" for n in range(8)]


@pytest.fixture
def planted(course, load):
    load([{"id": f"p{n}", "code": code} for n, code in enumerate(course_with_a_plan())])
    command("train", "cs1")
    return course


def catalogue(slug="cs1"):
    return catalogue_of(Course.objects.get(slug=slug))


def keys_in(kc):
    return sorted(kc.catalogue.entries[row].key for row in kc.rows)


def holders(slug="cs1"):
    return {h.name: keys_in(h) for h in inventory(catalogue(slug))}


def discovered():
    found = (h for h in inventory(catalogue()) if h.origin == "discovered")
    return next(h.key for h in found if keys_in(h) == PLANTED)


def mark(client, activity, **fields):
    return OpenForm(client, f"{activity.get_absolute_url()}mark/", "#content form.with-aside").send(
        **fields
    )


def test_a_named_kc_has_a_rail_and_keeps_its_edits_through_training_and_copying(
    instructor, planted, load
):
    OpenForm(instructor, f"{KCS}{discovered()}/", "form.card").send(name="Paying a bill")
    load([{"id": "more", "code": TOTAL}])
    command("train", "cs1", "--seed", 3)
    pair = planted.activities.filter(key__in=["p0", "p1"])
    assert "Paying a bill" in [share.name for share in compare(catalogue(), *pair).leading]

    copy = copy_course(planted, "Next", User.objects.create_superuser("root"))
    run_jobs()
    assert holders(copy.slug)["Paying a bill"] == PLANTED


def test_an_own_kc_is_found_at_once_corrected_split_and_deleted(instructor, planted):
    first = planted.activities.get(key="p0")
    start = first.code.split("\n").index("bill = shop.basket(buyer).total()") + 1
    page = mark(instructor, first, name="Paying", lines=[start, start + 1, start + 2])
    assert holders()["Paying"] == PLANTED
    address, pks = page.request["PATH_INFO"], dict(planted.activities.values_list("key", "pk"))

    instructor.post(f"{address}judge/", {"confirm": pks["p1"]})
    assert text_of(instructor.get(address)).count("Confirmed") == 2
    instructor.post(f"{address}judge/", {"ticked": [pks["p0"]], "name": "Paying late"})
    assert (holders()["Paying late"], holders()["Paying"]) == (["p0"], PLANTED[1:])

    instructor.post(f"{address}delete/")
    assert "Paying" not in holders()
    instructor.post(planted.changes.first().undo_url)
    assert "p1" in holders()["Paying"]


def test_a_kc_is_taken_off_and_added_without_changing_a_score(instructor, trained):
    total, distance, echo = (trained.activities.get(key=k) for k in ("total", "distance", "echo"))
    before = compare(catalogue(), total, distance)
    instructor.post(f"{total.get_absolute_url()}take-off/", {"key": "TOTAL"})
    mark(instructor, echo, key="TOTAL", lines=[3])

    after = compare(catalogue(), total, distance)
    assert holders()["Running total in a loop"] == ["distance", "echo"]
    assert ["TOTAL" in {s.key for s in each.shares} for each in (before, after)] == [True, False]
    assert after.score == pytest.approx(before.score)


def test_copies_of_one_program_take_one_place(trained, load):
    load([{"id": f"copy{n}", "kind": "example", "code": TOTAL + "\n" * n} for n in range(6)])
    listed = [row["recommended"] for row in table("recommend", "cs1", "--activity", "distance")]
    assert sum(key == "total" or key.startswith("copy") for key in listed) == 1
    assert len(listed) > 1


def test_a_discovered_kc_leads_no_rail_until_it_is_named_in_the_queue(instructor, planted):
    def leading():
        pair = planted.activities.filter(key__in=["p0", "p1"])
        return [share.key for share in compare(catalogue(), *pair).leading]

    (first, _), (second, _), *_ = instructor.get(KCS).context["queue"]
    assert {first.key, second.key}.isdisjoint(leading())

    instructor.post(f"{KCS}{first.key}/name/", {"name": "Paying"})
    instructor.post(f"{KCS}{second.key}/name/", {"dismiss": ""})
    assert first.key in leading()
    assert not instructor.get(KCS).context["queue"]


def test_a_rule_is_shown_with_its_matches_before_it_is_saved(instructor, activities, trained):
    page = mark(instructor, activities["total"], lines=[2, 3], **{"try": ""})
    assert page.context["trial"].rules == ["for A in B:\n    C = C + A"]
    assert "distance" in [each.activity.key for each in page.context["trial"].snippets]
    assert not trained.kc_edits.exists()


def test_the_preview_keeps_the_kc_that_was_chosen(instructor, activities, trained):
    page = mark(instructor, activities["total"], lines=[2, 3], key="BEST", **{"try": ""})
    assert '<option value="BEST" selected>' in " ".join(page.content.decode().split())


def test_a_kc_is_found_by_the_words_that_ask_for_it(instructor, trained):
    found = instructor.get(KCS, {"q": "Accumulator"}).context["page"]
    assert "ACCUMULATOR" in [kc.key for kc, _ in found]


def test_a_comment_makes_no_kc(instructor, trained, load):
    load([{"id": "noted", "code": "# Add up\nx = 1"}])
    page = mark(instructor, trained.activities.get(key="noted"), name="Notes", lines=[1])
    assert "hold no code" in text_of(page)


def test_a_second_marking_adds_to_the_first(instructor, activities, trained):
    for lines in ([1], [3]):
        mark(instructor, activities["echo"], key="TOTAL", lines=lines)
    assert trained.kc_examples.get().lines == [1, 3]


def test_an_old_page_wipes_no_colleagues_work(instructor, colleague, activities, trained):
    address = mark(instructor, activities["total"], name="Sums", lines=[3]).request["PATH_INFO"]
    seen, pk = instructor.get(address).context["seen"], activities["distance"].pk
    colleague.post(f"{address}judge/", {"confirm": pk})

    instructor.post(f"{address}judge/", {"reject": pk, "seen": seen})
    instructor.post(f"{address}delete/", {"seen": seen})
    assert trained.kc_examples.get(activity=pk).lines


def test_undoing_a_new_kc_leads_to_the_list(instructor, activities, trained):
    address = mark(instructor, activities["total"], name="Sums", lines=[3]).request["PATH_INFO"]
    instructor.post(trained.changes.first().undo_url)
    assert instructor.get(address).url == KCS


def test_deleting_a_split_off_kc_gives_its_activities_back(instructor, activities, trained):
    ticked = {"ticked": [activities["total"].pk], "name": "Bills"}
    address = instructor.post(f"{KCS}TOTAL/judge/", ticked).url
    instructor.post(f"{address}delete/")
    assert holders()["Running total in a loop"] == ["distance", "total"]


def test_an_own_kc_through_the_api(instructor, activities, trained):
    marked = {"name": "Sums", "activity": activities["total"].pk, "lines": [2, 3]}
    kc = instructor.post("/api/v1/courses/cs1/kcs/", marked, "application/json").json()
    assert activities["distance"].pk in kc["activities"]
    assert instructor.delete(f"/api/v1/courses/cs1/kcs/{kc['key']}/").status_code == 204
    assert "Sums" not in holders()


def test_a_named_kc_of_a_model_that_kept_plans_becomes_an_own_one(planted):
    table = Document("bill = shop.basket(buyer).total()").features.patterns
    file = ModelFile.objects.get(version__is_active=True)
    plan = {"key": "FOUND_1", "name": "basket(), total()", "patterns": table.ids.tolist()}
    file.manifest["settings"]["plans"] = [plan]
    file.save()
    planted.kc_edits.create(key="FOUND_1", name="Pricing a basket")

    command("train", "cs1", "--seed", 1)
    assert set(holders()["Pricing a basket"]) <= set(PLANTED)

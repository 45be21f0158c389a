import io
import zipfile

import pytest
from django.apps import apps
from django.test import Client

from kcportal.audits.actions import give_verdict
from kcportal.bundles.actions import Offer, accept, delete_bundle
from kcportal.courses.activities import save_activity
from kcportal.courses.models import Course
from kcportal.history.undoing import undo
from kcportal.learning.actions import save_submissions
from kcportal.learning.reading import Submissions
from kcportal.learning.reading.events import Event
from kcportal.publishing.actions import publish
from kcportal.recommendations.decisions import decide
from kcportal.recommendations.kcs import KcBook
from kcportal.training.actions import train_now
from tests.helpers import OpenForm, hints, run_jobs, text_of
from tests.kcportal.publishing.students import crawl
from tests.programs import ROWS, course_with_a_plan

PAGE = "/courses/cs1/publish/"


@pytest.fixture
def bundle(trained, instructor, activities):
    pks = [activities[key].pk for key in ("total", "distance")]
    return accept(trained, instructor.user, [Offer(pks, "Sums")])[0]


def test_a_link_opens_what_the_preview_shows_until_it_is_replaced_or_withdrawn(instructor, bundle):
    preview = instructor.get(f"{PAGE}preview/?of_bundle={bundle.pk}")
    assert not bundle.course.publications.exists()
    OpenForm(instructor, PAGE, "form:has([name=of_bundle])").send()
    first = bundle.course.publications.get().get_absolute_url()
    assert text_of(Client().get(first)) == text_of(preview)
    assert "A Running total in a loop" in text_of(preview).replace("ARun", "A Run")

    OpenForm(instructor, PAGE, "form:has([name=replace])").send(replace=1)
    second = bundle.course.publications.get().get_absolute_url()
    assert [Client().get(each).status_code for each in (first, second)] == [404, 200]
    OpenForm(instructor, PAGE, "form:has([name=replace])").send()
    assert Client().get(second).status_code == 404


def test_a_link_reaches_only_its_own_part(trained, bundle, activities):
    link = publish(trained, trained.topics.get(name="Input")).get_absolute_url()
    assert "Echo" in Client().get(link).text
    assert "Tallest" not in Client().get(link).text
    for query in (f"bundle={bundle.pk}", f"activity={activities['tallest'].pk}"):
        assert Client().get(f"{link}?{query}").status_code == 404


def test_hints_follow_what_is_published_pinned_and_blocked(trained, instructor, activities):
    total, distance, echo = (activities[key] for key in ("total", "distance", "echo"))
    distance.topic = echo.topic
    save_activity(distance)
    run_jobs()
    publication = publish(trained, echo.topic)
    assert "Total" not in hints(publication, distance)
    publish(trained, total.topic)
    assert hints(publication, distance) == ["Total"]
    decide(distance, echo, "pin", instructor.user)
    assert hints(publication, distance) == ["Echo", "Total"]
    decide(distance, total, "block", instructor.user)
    assert "Total" not in hints(publication, distance)


@pytest.mark.parametrize("more", ["", "# A solution\nprint('Done')\n"])
def test_an_example_that_is_the_solution_is_no_hint(course, load, activities, more):
    twin = {"id": "twin", "title": "Twin", "kind": "example", "code": ROWS[1]["code"] + more}
    load([ROWS[1] | twin])
    train_now(course)
    given = hints(publish(course), activities["distance"])
    assert given[0] == "Total"
    assert "Twin" not in given


def test_a_link_to_an_activity_leads_to_the_bundle_that_it_has_joined(bundle, activities):
    link = publish(bundle.course).get_absolute_url()
    assert "Sums" in text_of(Client().get(f"{link}?activity={activities['distance'].pk}"))


def test_withdrawing_says_what_another_link_still_opens(instructor, bundle):
    publish(bundle.course)
    address = f"{PAGE}{publish(bundle.course, bundle=bundle).pk}/"
    page = instructor.post(address, headers={"Referer": PAGE}, follow=True)
    assert "still open 2 activities" in text_of(page)


def test_a_page_follows_an_edit_and_returns_with_its_bundle(instructor, bundle, activities):
    course, link = bundle.course, publish(bundle.course, bundle=bundle).get_absolute_url()
    assert "Add up" not in Client().get(link).text
    activities["distance"].statement = "Add **up**"
    save_activity(activities["distance"])
    assert "Add <strong>up</strong>" in Client().get(link).text
    delete_bundle(course, instructor.user, bundle.pk, None)
    assert Client().get(link).status_code == 404
    undo(course.changes.first(), instructor.user)
    assert Client().get(link).status_code == 200


def test_a_visit_leaves_no_trace_and_cannot_be_framed(bundle):
    def rows():
        return [model._base_manager.count() for model in apps.get_models()]

    link, before = publish(bundle.course).get_absolute_url(), rows()
    for page in crawl(link).values():
        assert not page.cookies
        assert "frame-ancestors 'none'" in page["Content-Security-Policy"]
    assert rows() == before


def test_no_secret_is_in_any_byte_that_a_student_gets(load, admin):
    """The marker is in every solution, and so also in the name of the KC that they share."""
    rows = []
    for at, code in enumerate(course_with_a_plan()):
        row = {"id": at, "title": f"Program {at}", "topic": "T", "bundle": f"B{at // 3}"}
        if at % 3 and at < 20:
            solution = code.replace("charge", "charge_MARKER") + "print('MARKER')\n"
            blanks = [n for n, line in enumerate(solution.split("\n"), 1) if "MARKER" in line]
            row |= {"kind": "challenge", "code": solution, "blanks": blanks}
            row |= {"notes": dict.fromkeys(blanks, "MARKER")}
            row |= [{}, {"starter": solution}, {"blanks": []}][at // 3 % 3]
        rows.append({"code": code} | row)
    load(rows, "secrets")
    course = Course.objects.get(slug="secrets")
    train_now(course)
    course.refresh_from_db()
    one, other, *_ = course.activities.all()
    give_verdict(admin.user, one, other, rating="wrong", note="MARKER")
    save_submissions(course, "MARKER", Submissions([Event("s", other.key, None, 0, 1, "MARKER")]))
    assert any("MARKER" in rule for rule in KcBook(course).discovered.values())

    got = [page.content for page in crawl(publish(course).get_absolute_url()).values()]
    assert any(b"Stuck?" in each for each in got)
    for bundle in course.bundles.all():
        got.append(admin.get(f"/courses/secrets/export/bundle/{bundle.pk}/").getvalue())
    cartridge = zipfile.ZipFile(io.BytesIO(admin.get("/courses/secrets/export/imscc/").getvalue()))
    got += map(cartridge.read, cartridge.namelist())
    assert len(got) > 60
    assert not any(b"MARKER" in each for each in got)

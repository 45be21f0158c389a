from django.test import Client
from django.utils import timezone

from kcportal.bundles.actions import Offer, accept
from kcportal.common.edits import Edit
from kcportal.courses.models import Course
from kcportal.recommendations.decisions import decide
from kcportal.recommendations.kcs import edit_kc
from tests.helpers import run_jobs, secret_in, table

NEWCOMER = {"username": "new", "password1": "long enough 42", "password2": "long enough 42"}


def link(instructor):
    return secret_in(instructor.post("/courses/cs1/people/", {"role": "ta"}, follow=True))


def test_an_invitation_makes_one_member_once(instructor, course, client):
    address = link(instructor)
    assert client.post(address, NEWCOMER, follow=True).context["course"] == course
    assert course.memberships.get(user__username="new").role == "ta"
    assert Client().get(address).status_code == 404


def test_an_expired_invitation_is_void(instructor, course, outsider):
    address = link(instructor)
    course.invitations.update(expires_at=timezone.now())
    assert outsider.post(address).status_code == 404


def test_a_removed_instructor_cannot_return_by_their_own_link(instructor, sign_in, course):
    address, other = link(instructor), sign_in("other", course, "instructor")
    other.post(f"/courses/cs1/people/{instructor.user.memberships.get().pk}/", {"remove": 1})
    assert instructor.post(address).status_code == 404


def test_the_last_instructor_stays(instructor):
    address = f"/courses/cs1/people/{instructor.user.memberships.get().pk}/"
    assert (
        "needs an instructor"
        in instructor.post(address, {"role": "ta", "initial-role": "instructor"}, follow=True).text
    )


def test_a_copy_has_the_curation_and_a_life_of_its_own(instructor, ta, course, activities):
    accept(course, instructor.user, [Offer([activities["total"].pk], "Sums")])
    decide(activities["total"], activities["distance"], "block", instructor.user)
    edit_kc(course, instructor.user, "TOTAL", Edit({"name": "Accumulator"}))
    instructor.post("/courses/cs1/copy/", {"name": "Next term"})
    run_jobs()
    assert instructor.get("/courses/cs1/copy/?started").url == "/courses/next-term/"
    instructor.post("/courses/cs1/delete/", {"slug": "cs1"})
    run_jobs()

    copy = Course.objects.get()
    assert copy.bundles.get().placements.get().activity.topic.course == copy
    assert copy.kc_edits.get().name == "Accumulator"
    assert "distance" not in str(table("recommend", "next-term", "--activity", "total"))
    assert [member.user for member in copy.memberships.all()] == [instructor.user]


def test_a_member_who_opens_an_invitation_leaves_it_unused(instructor, ta, course, client):
    address = link(instructor)
    for member in (instructor, ta):
        assert "stays unused" in member.post(address, follow=True).text
    assert client.post(address, NEWCOMER, follow=True).context["course"] == course

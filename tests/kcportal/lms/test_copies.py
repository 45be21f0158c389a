import pytest

from kcportal.courses.actions import create_course, delete_course
from kcportal.exchange.copying import copy_course
from kcportal.lms.connecting import connect, offer_for
from kcportal.lms.models import Connection, Visit
from kcportal.lms.registration import add_platform
from kcportal.publishing.actions import publish, withdraw


@pytest.fixture
def visit_with_link(db):
    """A visit from a new course of the platform."""
    deployment = add_platform("LMS").registration.deployments.create(deployment_id="1")

    def visit(link=None):
        number = str(Visit.objects.count())
        return Visit.objects.create(
            digest=number, deployment=deployment, subject="teacher", context_id=number, link=link
        )

    return visit


@pytest.fixture
def connected(visit_with_link, instructor):
    def connected(course, link=None):
        connect(visit_with_link(link), instructor.user, course)
        return Connection.objects.last()

    return connected


@pytest.fixture
def week(course, connected):
    connected(course)
    return publish(course, topic=course.topics.first(), only_chosen_help=True)


@pytest.fixture
def copy(course, instructor):
    return copy_course(course, "Next term", instructor.user)


def test_the_copy_is_offered_first(visit_with_link, instructor, course, week, copy):
    other = create_course("Another subject", instructor.user)
    offer = offer_for(visit_with_link(week.pk), instructor.user)
    assert (offer.courses, offer.copies) == ([copy, course, other], [copy])


def test_a_link_follows_through_terms_whatever_is_renamed(connected, instructor, week, copy):
    copy.topics.filter(name=week.topic.name).update(name="Renamed")
    followed = connected(copy, week.pk).target_of(week.pk)
    assert (followed.course, str(followed), followed.only_chosen_help) == (copy, "Renamed", True)
    link = week.pk
    week.delete()
    third = copy_course(copy, "The term after", instructor.user)
    followed = connected(third, link).target_of(link)
    assert (followed.course, str(followed)) == (third, "Renamed")


def test_nothing_is_published_unless_the_link_shows_a_copy(connected, week, copy):
    connection = connected(copy)
    assert not copy.publications.exists()
    publication = publish(copy, topic=copy.topics.first())
    assert connection.target_of(week.pk) == publication


def test_what_was_withdrawn_in_either_course_stays_so(connected, course, week, copy):
    withdraw(publish(course))
    withdraw(publish(copy, topic=copy.topics.first()))
    connected(copy, week.pk)
    assert not copy.publications.exists()


def test_a_link_publishes_nothing_of_an_unrelated_course(connected, instructor, course, week):
    whole = publish(course)
    other = create_course("Another subject", instructor.user)
    assert connected(other, whole.pk).target_of(whole.pk) is None
    assert not other.publications.exists()


def test_a_colleagues_copy_is_not_taken_for_the_original(
    connected, course, week, copy, sign_in, visit_with_link
):
    colleague = sign_in("other", is_instructor=True).user
    visit = visit_with_link()
    visit.subject = "colleague"
    connect(visit, colleague, copy_course(course, "Another section", colleague))
    assert not connected(copy, week.pk).target_of(week.pk).is_withdrawn


def test_what_has_gained_activities_is_not_published(connected, week, copy):
    first = copy.topics.first()
    copy.activities.update(topic=first)
    target = connected(copy, week.pk).target_of(week.pk)
    assert (target.topic, target.is_withdrawn) == (first, True)


def test_links_outlive_disconnecting_and_the_original(connected, course, week, copy):
    Connection.objects.all().delete()
    connected(copy, week.pk).delete()
    delete_course(course)
    target = connected(copy, week.pk).target_of(week.pk)
    assert (target.course, target.is_withdrawn) == (copy, False)

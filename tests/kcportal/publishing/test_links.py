"""A link for students outlasts what can be outlasted, and never dies unannounced."""

import pytest
from django.test import Client

from kcportal.bundles import actions
from kcportal.history.undoing import undo
from kcportal.publishing.actions import publish, withdraw
from tests.helpers import OpenForm, text_of


def opened(publication):
    response = Client().get(publication.get_absolute_url())
    return text_of(response) if response.status_code == 200 else ""


@pytest.fixture
def bundles(instructor, course, activities):
    return [
        actions.create_bundle(course, instructor.user, name, {activities[key].pk: None})
        for name, key in (("Sums", "total"), ("Echoes", "echo"))
    ]


def test_publishing_again_revives_the_link_that_a_platform_has(course, bundles):
    first = publish(course, bundle=bundles[0])
    withdraw(first)
    assert (opened(first), course.publications.count()) == ("", 0)
    assert publish(course, bundle=bundles[0]).pk == first.pk
    assert "Total" in opened(first)


def test_both_links_lead_to_a_merged_bundle_and_part_again_by_an_undo(instructor, course, bundles):
    links = [publish(course, bundle=bundle) for bundle in bundles]
    actions.merge(course, instructor.user, {bundle.pk: None for bundle in bundles})
    for is_merged in (True, False, True):
        assert ["Total" in opened(link) for link in links] == [True, is_merged]
        assert ["Echo" in opened(link) for link in links] == [is_merged, True]
        assert text_of(instructor.get("/courses/cs1/publish/")).count("Withdraw") == 2
        undo(course.changes.first(), instructor.user)


def test_deleting_a_published_topic_warns_and_can_be_undone(instructor, course):
    topic = course.topics.first()
    link = publish(course, topic)
    assert "its link for students stops working" in instructor.get("/courses/cs1/topics/").text
    page = OpenForm(instructor, "/courses/cs1/topics/", "ol form").send(delete=1)
    assert ("This ended 1 link for students" in page.text, opened(link)) == (True, "")
    undo(course.changes.first(), instructor.user)
    assert (course.topics.first(), topic.activities.count()) == (topic, 4)
    assert "Total" in opened(link)


def test_a_bundle_that_loses_its_last_member_announces_the_end_of_its_link(
    instructor, course, bundles
):
    publish(course, bundle=bundles[0])
    assert "“Sums” is published. Delete it?" in instructor.get("/courses/cs1/bundles/").text
    actions.move(course, instructor.user, {bundles[0].members[0]: bundles[0].pk}, None)
    assert "This ended 1 link for students" in instructor.get("/courses/cs1/bundles/").text

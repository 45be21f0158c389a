"""A form that is sent twice is carried out once."""

from unittest.mock import Mock

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError
from django.test import Client

from tests.helpers import OpenForm, secret_in, text_of

PROGRAM = {"title": "Bill", "code": "x = 1"}


@pytest.mark.parametrize(
    ("address", "form", "fields", "table"),
    [
        ("/", "main form", {"name": "Another"}, "courses.Course"),
        ("/courses/cs1/activities/new/", "#activity", PROGRAM, "courses.Activity"),
        ("/courses/cs1/people/", "form:has(#role)", {}, "courses.Invitation"),
        ("/account/tokens/", "form:has(#name)", {"name": "script"}, "accounts.ApiToken"),
        ("/admin/accounts/", "form:has(#id_username)", {"username": "new"}, "accounts.User"),
    ],
)
def test_the_second_copy_goes_where_the_first_went(admin, course, address, form, fields, table):
    rows = apps.get_model(table).objects
    before, opened = rows.count(), OpenForm(admin, address, form)
    first, second = opened.send(**fields), opened.send(**fields)

    assert rows.count() == before + 1
    assert second.redirect_chain == first.redirect_chain
    assert "sent twice, and done once" in text_of(second)


def test_the_same_entry_on_a_fresh_page_is_carried_out_again(ta):
    for _ in range(2):
        OpenForm(ta, "/account/tokens/", "form:has(#name)").send(name="script")
    assert ta.user.tokens.count() == 2


def test_a_refused_form_can_be_sent_again(instructor, course):
    opened = OpenForm(instructor, "/courses/cs1/topics/", "ol form")
    assert "already a topic called" in text_of(opened.send(name="Input"))
    course.topics.filter(name="Input").update(name="Reading")
    opened.send(name="Input")
    assert course.topics.first().name == "Input"


def test_joining_twice_makes_one_member(instructor, course):
    link = secret_in(instructor.post("/courses/cs1/people/", {"role": "ta"}, follow=True))
    opened = OpenForm(Client(), link, "main form")
    fields = {"username": "new", "password1": "long enough 42", "password2": "long enough 42"}
    assert [opened.send(**fields).context["course"] for _ in range(2)] == [course, course]
    assert course.memberships.filter(user__username="new").count() == 1


def test_deleting_again_from_the_same_page_after_an_undo_deletes(instructor, course, activities):
    total = activities["total"].pk
    opened = OpenForm(instructor, f"/courses/cs1/activities/{total}/edit/", "#deletion")
    opened.send(activities=total)
    instructor.post(course.changes.first().undo_url)
    opened.send(activities=total)
    assert not course.activities.filter(pk=total).exists()


def test_a_topic_goes_down_and_up_and_down_from_one_page(instructor, course):
    loops, second, third = course.topics.all()
    opened = OpenForm(instructor, "/courses/cs1/topics/", "#order")
    for before in (third, second, third):
        opened.send(topic=loops.pk, before=before.pk)
    assert list(course.topics.all()) == [second, loops, third]


def test_a_corrected_upload_of_the_same_name_and_size_is_another(instructor, course):
    opened = OpenForm(instructor, "/courses/cs1/import/", "form[enctype]")
    for content in (b"x = 1", b"x = 1", b"x = 2"):
        opened.send(files=SimpleUploadedFile("a.py", content))
    assert [bytes(each.files.get().data) for each in course.uploads.all()] == [b"x = 2", b"x = 1"]


def test_a_form_that_met_an_outage_is_saved_when_it_is_sent_again(ta, monkeypatch):
    opened = OpenForm(ta, "/account/tokens/", "form:has(#name)")
    with monkeypatch.context() as outage:
        outage.setattr("kcportal.accounts.views.show_secret", Mock(side_effect=OperationalError))
        with pytest.raises(OperationalError):
            opened.send(name="script")
    assert "sent twice" not in text_of(opened.send(name="script"))
    assert ta.user.tokens.count() == 1

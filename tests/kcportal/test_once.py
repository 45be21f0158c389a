"""A form that is sent twice is carried out once."""

import pytest
from django.apps import apps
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

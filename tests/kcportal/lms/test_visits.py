import pytest
from django.test import Client

from kcportal.accounts.models import User
from kcportal.accounts.secrets import digest_of
from kcportal.courses.actions import create_course
from kcportal.lms.forms import PlatformForm
from kcportal.lms.models import Connection, Visit
from kcportal.lms.registration import add_platform, awaiting_registration
from kcportal.publishing.actions import publish
from tests.helpers import text_of
from tests.stack import free_port

VALUES = {
    "name": "LMS",
    "issuer": "https://lms.test",
    "client_id": "c",
    "is_active": True,
    "auth_url": "https://lms.test/auth",
    "keyset_url": "https://lms.test/keys",
    "deployments": "1",
    "origins": "https://lms.test/",
}


@pytest.fixture
def platform(db):
    form = PlatformForm(VALUES, add_platform("LMS"))
    assert form.is_valid()
    form.save_platform()
    return form.platform


@pytest.fixture
def enter(platform):
    """After an instructor's launch, as the page that it ends on does."""

    def enter(client, subject, origin="http://testserver"):
        secret = f"visit-{Visit.objects.count()}"
        Visit.objects.create(
            digest=digest_of(secret),
            deployment=platform.registration.deployments.get(),
            subject=subject,
            context_id="c1",
            deep_linking={"deep_link_return_url": "https://lms.test/back"},
        )
        client.secret = secret
        return client.post("/lti/enter/", {"visit": secret}, headers={"Origin": origin})

    return enter


def signed_in(client):
    return "_auth_user_id" in client.session


def test_a_launch_signs_in_once_and_never_an_admin_or_a_disabled_account(enter, instructor):
    enter(instructor, "teacher")
    instructor.post("/lti/connect/", {"course": "cs1"})
    enter(first := Client(), "teacher")
    again = Client()
    again.post("/lti/enter/", {"visit": first.secret}, headers={"Origin": "http://testserver"})
    assert (signed_in(first), signed_in(again)) == (True, False)
    for rights in ({"is_superuser": True}, {"is_superuser": False, "is_active": False}):
        User.objects.filter(pk=instructor.user.pk).update(**rights)
        enter(client := Client(), "teacher")
        assert not signed_in(client)


def test_a_launch_cannot_be_handed_to_a_colleague_from_another_site(enter, instructor):
    assert enter(instructor, "thief", origin="https://elsewhere.test").status_code == 403
    instructor.post("/lti/connect/", {"course": "cs1"})
    assert not Connection.objects.exists()


def test_a_platforms_instructor_gets_no_more_than_their_account_may(enter, instructor, ta, course):
    enter(ta, "helper")
    assert ta.post("/lti/connect/", {"course": "cs1"}).status_code == 403
    enter(instructor, "teacher")
    instructor.post("/lti/connect/", {"course": "cs1"})
    ta.user.is_instructor = True
    create_course("Own", ta.user)
    assert "A colleague has" in text_of(ta.post("/lti/connect/", {"course": "own"}, follow=True))
    assert Connection.objects.get().course == course

    def pick(client):
        body = {"visit": client.secret, "publications": [publish(course).pk]}
        return Client().post("/lti/pick/", body).status_code

    assert (pick(instructor), pick(ta)) == (200, 403)
    course.memberships.filter(user=instructor.user).delete()
    assert pick(instructor) == 403


def test_only_a_registered_platform_may_frame_and_only_students_pages(platform, instructor, course):
    def framers(page):
        return page["Content-Security-Policy"].partition("frame-ancestors ")[2].split(";")[0]

    link = publish(course).get_absolute_url()
    assert framers(page := Client().get(link)) == "https://lms.test"
    assert "X-Frame-Options" not in page
    assert framers(instructor.get("/courses/cs1/")) == "'none'"
    platform.registration.is_active = False
    platform.registration.save()
    assert framers(Client().get(link)) == "'none'"


@pytest.mark.parametrize(
    "bad", [{"origins": "*"}, {"origins": "https://a.test; x"}, {"keyset_url": "http://a.test/k"}]
)
def test_an_unsafe_registration_is_refused(platform, bad):
    assert list(PlatformForm(VALUES | bad, platform).errors) == list(bad)


@pytest.mark.parametrize("token", ["", "a.b.c", "e30.W10.x"])
def test_a_malformed_launch_is_refused(platform, client, token):
    launch = {"state": "state-s", "id_token": token}
    assert client.post("/lti/launch/", launch | {"lti_storage_target": "s"}).status_code == 403
    client.cookies["state-s"] = "secret"
    assert client.post("/lti/launch/", launch).status_code == 403


def test_with_nothing_ticked_the_choice_is_offered_again(enter, instructor, course):
    enter(instructor, "teacher")
    instructor.post("/lti/connect/", {"course": "cs1"})
    publish(course)
    page = text_of(Client().post("/lti/pick/", {"visit": instructor.secret}))
    assert "Nothing was ticked" in page
    assert "Add to the course" in page


def test_a_platform_that_is_switched_off_may_frame_the_reason(platform, client):
    platform.registration.is_active = False
    platform.registration.save()
    asked = {"iss": VALUES["issuer"], "login_hint": "1", "target_link_uri": "/lti/launch/"}
    page = client.get(f"/lti/login/{platform.registration.uuid}/", asked)
    assert "switched off" in text_of(page)
    assert "frame-ancestors https://lms.test" in page["Content-Security-Policy"]


def test_an_admin_connects_nothing_on_a_platforms_word(enter, admin, course):
    enter(admin, "head")
    admin.post("/lti/connect/", {"course": "cs1"})
    Connection.objects.all().delete()
    answer = Client().post("/lti/choose/", {"visit": admin.secret, "course": "cs1"})
    assert answer.status_code == 403
    assert not Connection.objects.exists()


def test_only_the_portals_own_page_chooses_a_launchs_secret(platform):
    def kept(origin):
        asked = {"iss": VALUES["issuer"], "login_hint": "1", "secret": "known"}
        address = f"/lti/login/{platform.registration.uuid}/"
        (cookie,) = Client().post(address, asked, headers={"Origin": origin}).cookies.values()
        return cookie.value

    assert kept("http://testserver") == "known"
    assert kept("https://elsewhere.test") != "known"


@pytest.mark.parametrize(
    ("configuration", "reason"),
    [
        ("", "over https"),
        ("http://127.0.0.1:{}/", "over https"),
        ("https://127.0.0.1:{}/", "cannot reach"),
    ],
)
def test_a_registration_that_fails_can_be_tried_again(db, client, configuration, reason):
    platform = add_platform("LMS")
    address = f"/lti/register/{platform.registration.client_id}/"
    page = client.get(address, {"openid_configuration": configuration.format(free_port())})
    assert reason in text_of(page)
    assert platform in awaiting_registration()

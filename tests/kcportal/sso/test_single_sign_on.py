"""Against a real provider on loopback."""

from runpy import run_path

import pytest
import requests
from django.test import Client
from oidc_provider_mock import run_server_in_thread

from kcportal.accounts.actions import create_token
from kcportal.accounts.models import User
from kcportal.courses.members import invite
from tests.helpers import OpenForm, command, text_of
from tests.kcportal.writes import PASSWORD
from tests.stack import free_port

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


def use_provider(settings, port):
    settings.OIDC_ISSUER = f"http://127.0.0.1:{port}"
    client = {"provider_id": "oidc", "name": "Campus", "client_id": "portal", "secret": "secret"}
    client["settings"] = {"server_url": settings.OIDC_ISSUER, "oauth_pkce_enabled": True}
    settings.SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [client]}}
    return settings.OIDC_ISSUER


@pytest.fixture
def issuer(db, settings):
    with run_server_in_thread() as server:
        yield use_provider(settings, server.server_port)


def sign_on(client, subject, start="/sign-in/"):
    if start == "/account/":
        client.user.set_password(PASSWORD)
        client.user.save()
        client.force_login(client.user)
    onward = OpenForm(client, start, "[action='/sso/start/']").send(password=PASSWORD)
    answer = requests.post(onward.context["address"], {"sub": subject}, allow_redirects=False)
    assert answer.is_redirect, answer.text[-900:]
    return client.get(answer.headers["Location"], follow=True)


def user_of(client):
    return User.objects.filter(pk=client.session.get("_auth_user_id")).first()


def test_it_is_off_by_default(db, client):
    assert "/sso/" not in client.get("/sign-in/").text
    assert client.post("/sso/start/").status_code == 404
    assert client.get("/sso/oidc/callback/").status_code == 404


def test_an_invitation_makes_the_account_and_nothing_else_does(issuer, instructor, course):
    claims = {"email": "head@example.org", "preferred_username": "instructor"}
    User.objects.filter(pk=instructor.user.pk).update(email=claims["email"])
    requests.put(f"{issuer}/users/newcomer", json=claims | {"email_verified": True})
    client = Client()
    assert "does not know you" in text_of(sign_on(client, "newcomer"))
    assert not user_of(client)

    page = sign_on(client, "newcomer", f"/join/{invite(course, 'ta', instructor.user)}/")
    assert (page.request["PATH_INFO"], user_of(client).username) == (
        "/courses/cs1/",
        "instructor-2",
    )
    assert not course.invitations.exists()
    sign_on(again := Client(), "newcomer")
    assert user_of(again) == user_of(client)


def test_a_newcomer_may_go_by_the_sign_in_page(issuer, instructor, course):
    invitation = f"/join/{invite(course, 'ta', instructor.user)}/"
    page = sign_on(Client(), "newcomer", f"/sign-in/?next={invitation}")
    assert page.request["PATH_INFO"] == "/courses/cs1/"


@pytest.mark.parametrize("method", [None, "client_secret_post"])
def test_a_provider_gets_the_secret_as_it_was_registered(
    issuer, settings, monkeypatch, instructor, method
):
    registration = {
        "redirect_uris": ["http://testserver/sso/oidc/callback/"],
        "token_endpoint_auth_method": method or "client_secret_basic",
    }
    client = requests.post(f"{issuer}/oauth2/clients", json=registration).json()
    monkeypatch.setenv("KCPORTAL_OIDC_ISSUER", issuer)
    monkeypatch.setenv("KCPORTAL_OIDC_CLIENT_ID", client["client_id"])
    monkeypatch.setenv("KCPORTAL_OIDC_CLIENT_SECRET", client["client_secret"])
    if method:
        monkeypatch.setenv("KCPORTAL_OIDC_AUTH_METHOD", method)
    settings.SOCIALACCOUNT_PROVIDERS = run_path("kcportal/settings.py")["SOCIALACCOUNT_PROVIDERS"]
    assert "as someone" in text_of(sign_on(instructor, "someone", "/account/"))


def test_an_admin_sees_and_undoes_links_and_tokens(issuer, instructor):
    sign_on(instructor, "someone", "/account/")
    create_token(instructor.user, "A script")
    (admin := Client()).force_login(User.objects.create_superuser("admin"))
    page = text_of(admin.get("/admin/accounts/"))
    assert "Single sign-on as someone" in page
    assert "Token “A script”" in page
    admin.post(f"/admin/accounts/{instructor.user.pk}/", {"unlink": 1})
    assert not instructor.user.tokens.exists()
    assert "does not know you" in text_of(sign_on(Client(), "someone"))


def test_a_linked_account_signs_on_until_it_is_disabled(issuer, settings, instructor, ta):
    sign_on(instructor, "someone", "/account/")
    assert "belongs to another account" in text_of(sign_on(ta, "someone", "/account/"))
    page = sign_on(client := Client(), "someone", "/sign-in/?next=/courses/cs1/audit/results/")
    assert (user_of(client), page.status_code) == (instructor.user, 200)
    assert page.request["PATH_INFO"] == "/courses/cs1/audit/results/"

    with run_server_in_thread() as other:
        use_provider(settings, other.server_port)
        assert "does not know you" in text_of(sign_on(Client(), "someone"))
    use_provider(settings, issuer.rpartition(":")[2])
    User.objects.filter(pk=instructor.user.pk).update(is_active=False)
    assert "disabled" in text_of(sign_on(client := Client(), "someone"))
    assert not user_of(client)


def test_an_answer_that_this_browser_did_not_ask_for_is_refused(issuer, instructor):
    sign_on(instructor, "someone", "/account/")
    onward = Client().post("/sso/start/").context["address"]
    answer = requests.post(onward, {"sub": "someone"}, allow_redirects=False)
    page = (client := Client()).get(answer.headers["Location"], follow=True)
    assert "did not go through" in text_of(page)
    assert not user_of(client)


def test_an_admin_signs_in_while_the_provider_is_down(db, settings, client):
    use_provider(settings, free_port())
    admin = User.objects.create_superuser("admin", password="long enough 42")
    assert "cannot be reached" in text_of(client.post("/sso/start/", follow=True))
    client.post("/sign-in/", {"username": "admin", "password": "long enough 42"})
    assert user_of(client) == admin


def test_linking_takes_the_password_and_a_reset_undoes_it(issuer, instructor):
    assert "not your password" in text_of(instructor.post("/sso/start/", follow=True))
    assert "as someone" in text_of(sign_on(instructor, "someone", "/account/"))
    command("reset_password", "instructor")
    assert "does not know you" in text_of(sign_on(Client(), "someone"))


def test_a_refusal_at_the_provider_leads_back_to_the_invitation(issuer, instructor, course):
    client, invitation = Client(), f"/join/{invite(course, 'ta', instructor.user)}/"
    onward = OpenForm(client, invitation, "[action='/sso/start/']").send()
    answer = requests.post(onward.context["address"], {"action": "deny"}, allow_redirects=False)
    assert client.get(answer.headers["Location"]).url == invitation

import pytest
from django.test import Client

from kcportal.accounts.actions import create_token
from kcportal.accounts.models import RightsChange, User
from tests.helpers import OpenForm, command, secret_in, text_of


def test_a_lost_password_is_replaced_by_command(ta, client):
    password = command("reset_password", "ta").strip()
    assert ta.get("/").status_code == 302
    client.post("/sign-in/", {"username": "ta", "password": password})
    assert "CS1" in client.get("/").text


def test_a_course_is_invisible_to_outsiders(course, outsider):
    assert "CS1" not in outsider.get("/").text
    assert outsider.get("/courses/cs1/").status_code == 404


def test_guessing_is_cut_short(ta, client):
    password = command("reset_password", "ta").strip()
    for _ in range(10):
        client.post("/sign-in/", {"username": "ta", "password": "guess"})
    assert client.post("/sign-in/", {"username": "ta", "password": password}).status_code == 429


def test_an_admins_link_sets_a_password_once(admin, client):
    link = secret_in(
        admin.post("/admin/accounts/", {"username": "new", "is_instructor": "on"}, follow=True)
    )
    form = client.get(link).url
    page = client.post(
        form, dict.fromkeys(["new_password1", "new_password2"], "long enough 42"), follow=True
    )
    assert "Create course" in page.text
    assert "no longer works" in client.get(link).text


def test_a_token_is_stored_hashed_and_works_until_revoked(ta, client):
    secret = secret_in(ta.post("/account/tokens/", {"name": "script"}, follow=True))
    assert secret not in ta.get("/account/tokens/").text
    token, headers = ta.user.tokens.get(), {"Authorization": f"Bearer {secret}"}
    assert secret not in str(vars(token))
    assert client.get("/api/v1/courses/", headers=headers).json()["count"] == 1

    ta.post(f"/account/tokens/{token.pk}/revoke/")
    assert client.get("/api/v1/courses/", headers=headers).status_code == 401


def test_a_disabled_account_is_told_so_but_only_with_its_password(db, client):
    User.objects.create_user("former", password="right", is_active=False)
    right, wrong = (
        text_of(client.post("/sign-in/", {"username": "former", "password": password}))
        for password in ("right", "wrong")
    )
    assert "This account is disabled" in right
    assert "disabled" not in wrong


def test_signing_in_after_an_expired_form_leads_back_to_its_page(course, client):
    headers = {"Referer": "/courses/cs1/bundles/"}
    plain = client.post("/courses/cs1/bundles/answer/", headers=headers)
    partial = client.post("/courses/cs1/bundles/answer/", headers=headers | {"HX-Request": "true"})
    assert plain.url == partial["HX-Redirect"] == "/sign-in/?next=/courses/cs1/bundles/"


def rights_form(admin, user):
    return OpenForm(admin, "/admin/accounts/", f"form[aria-label={user}]")


def test_someone_who_teaches_can_lose_the_right_to_create_courses(admin, instructor):
    rights_form(admin, instructor.user).send(is_instructor=[])
    assert instructor.post("/new-course/", {"name": "Another"}).status_code == 403
    assert instructor.post("/courses/cs1/copy/", {"name": "Another"}).status_code == 403


def test_an_older_row_does_not_enable_a_disabled_account(admin, ta):
    older = rights_form(admin, ta.user)
    rights_form(admin, ta.user).send(is_active=[])
    older.send(is_instructor="on")
    ta.user.refresh_from_db()
    assert (ta.user.is_active, ta.user.is_instructor) == (False, True)


def test_every_change_of_rights_is_logged_with_who_made_it(admin, instructor, ta):
    address = f"/courses/cs1/people/{ta.user.memberships.get().pk}/"
    rights_form(admin, ta.user).send(is_superuser="on")
    instructor.post(address, {"role": "instructor", "initial-role": "ta"})
    instructor.post(address, {"remove": 1})

    assert list(
        RightsChange.objects.values_list("actor__username", "user__username", "summary")
    ) == [
        ("instructor", "ta", "Removed from “CS1”"),
        ("instructor", "ta", "Made Instructor in “CS1”"),
        ("admin", "ta", "Given: Admin"),
    ]
    assert "Given: Admin" in text_of(admin.get("/admin/log/"))
    people = text_of(instructor.get("/courses/cs1/people/"))
    assert "Removed from" in people
    assert "Given: Admin" not in people


def has_access(client, token):
    by_token = Client().get("/api/v1/courses/", headers={"Authorization": f"Bearer {token}"})
    return {"session": client.get("/").status_code == 200, "token": by_token.status_code == 200}


def test_a_reset_ends_sessions_tokens_and_earlier_links(admin, ta):
    token = create_token(ta.user, "script")
    earlier, later = (secret_in(rights_form(admin, ta.user).send(reset=1)) for _ in range(2))
    assert has_access(ta, token) == {"session": False, "token": False}
    assert "no longer works" in Client().get(earlier).text

    token, owner = create_token(ta.user, "made with the old password"), Client()
    passwords = dict.fromkeys(["new_password1", "new_password2"], "long enough 42")
    owner.post(owner.get(later).url, passwords)
    assert has_access(owner, token) == {"session": True, "token": False}


def test_an_admin_who_resets_their_own_password_gets_to_see_the_link(admin):
    link = secret_in(rights_form(admin, admin.user).send(reset=1))
    assert Client().get(link).status_code == 302


def test_enabling_an_account_does_not_bring_back_its_sessions_and_tokens(admin, ta):
    token = create_token(ta.user, "script")
    assert has_access(ta, token) == {"session": True, "token": True}
    rights_form(admin, ta.user).send(is_active=[])
    rights_form(admin, ta.user).send(is_active="on")
    assert has_access(ta, token) == {"session": False, "token": False}


@pytest.mark.parametrize("name", ["anna", "élodie"])
def test_a_name_is_taken_in_any_case(admin, name):
    User.objects.create_user(name)
    page = admin.post("/admin/accounts/", {"username": name.upper()}, follow=True)
    assert "That name is taken" in text_of(page)
    assert not User.objects.filter(username=name.upper()).exists()

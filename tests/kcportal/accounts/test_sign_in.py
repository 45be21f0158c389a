from tests.helpers import command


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
    link = admin.post("/admin/accounts/", {"username": "new", "is_instructor": "on"}).context[
        "link"
    ]
    form = client.get(link).url
    page = client.post(
        form, dict.fromkeys(["new_password1", "new_password2"], "long enough 42"), follow=True
    )
    assert "Create course" in page.text
    assert "no longer works" in client.get(link).text


def test_a_token_is_stored_hashed_and_works_until_revoked(ta, client):
    secret = ta.post("/account/tokens/", {"name": "script"}).context["secret"]
    token, headers = ta.user.tokens.get(), {"Authorization": f"Bearer {secret}"}
    assert secret not in str(vars(token))
    assert client.get("/api/v1/courses/", headers=headers).json()["count"] == 1

    ta.post(f"/account/tokens/{token.pk}/revoke/")
    assert client.get("/api/v1/courses/", headers=headers).status_code == 401

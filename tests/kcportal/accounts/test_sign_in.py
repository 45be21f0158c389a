from tests.helpers import command


def test_a_lost_password_is_replaced_by_command(ta, client):
    password = command("reset_password", "ta").strip()
    assert ta.get("/").status_code == 302
    client.post("/sign-in/", {"username": "ta", "password": password})
    assert "CS1" in client.get("/").text


def test_a_course_is_invisible_to_outsiders(course, outsider):
    assert "CS1" not in outsider.get("/").text
    assert outsider.get("/courses/cs1/").status_code == 404

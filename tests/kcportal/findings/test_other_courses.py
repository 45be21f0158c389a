import pytest
from django.core.management import CommandError

from kcportal.courses.models import Course
from kcportal.history.undoing import undo
from kcportal.training.actions import train_now
from tests.helpers import OpenForm, command, text_of
from tests.kcportal.addresses import RULES, address, is_in_course
from tests.programs import ROWS

JAVA = "int s = 0; for (int x : xs) s += x; System.out.println(s);"
THEIRS = [
    {"id": "java", "title": "Java sum", "language": "java", "code": JAVA},
    {"id": "sum", "title": "Their sum", "code": "s = 0\nfor x in xs:\n    s += x * x\n"},
    *ROWS[:2],
]


@pytest.fixture
def theirs(load, trained):
    load(THEIRS, "theirs")
    train_now(course := Course.objects.get(slug="theirs"))
    return course


def ways_to_find_it(client, activities):
    gap = f"/courses/cs1/activities/{activities['distance'].pk}/elsewhere/"
    snippet = {"code": THEIRS[1]["code"], "everywhere": True}
    answers = [
        client.get(gap),
        client.get(f"/api/v1{gap}"),
        client.get("/courses/cs1/activities/?q=sum&everywhere=on"),
        client.post("/courses/cs1/paste/", snippet),
        client.post("/api/v1/courses/cs1/match/", snippet, "application/json"),
    ]
    return {"Their sum" in answer.text for answer in answers}


def test_a_course_is_searched_only_for_its_members_until_it_is_shared(
    instructor, ta, admin, theirs, activities
):
    assert ways_to_find_it(instructor, activities) == {False}
    OpenForm(admin, "/courses/theirs/settings/", "main form").send(is_shared="on")
    assert ways_to_find_it(instructor, activities) == {True}
    assert ways_to_find_it(ta, activities) == {False}
    theirs.memberships.create(user=ta.user, role="ta")
    assert ways_to_find_it(ta, activities) == {True}


def test_the_same_language_comes_first_and_what_the_course_has_is_left_out(
    instructor, theirs, activities
):
    theirs.memberships.create(user=instructor.user, role="ta")
    gap = f"/api/v1/courses/cs1/activities/{activities['distance'].pk}/elsewhere/?kc=TOTAL"
    assert [each["recommended"]["key"] for each in instructor.get(gap).json()] == ["sum", "java"]


def test_a_copy_says_where_it_came_from_and_can_be_undone(instructor, course, theirs):
    def copy():
        body = {"original": theirs.activities.get(key="sum").pk}
        return text_of(instructor.post("/courses/cs1/activities/copy-in/", body, follow=True))

    assert "no longer in a course that you may read" in copy()
    Course.objects.filter(pk=theirs.pk).update(is_shared=True)
    assert "Copied from “theirs” by instructor" in copy()
    assert "has that program already" in copy()
    undo(course.changes.first(), instructor.user)
    assert course.activities.count() == len(ROWS)


def test_a_library_shows_its_activities_and_kcs_and_nothing_else(instructor, theirs):
    Course.objects.filter(pk=theirs.pk).update(is_shared=True)
    plain = [name for name, rule in RULES.items() if is_in_course(name) and not rule[2:]]
    opened = {n for n in plain if instructor.get(address(n, "theirs", {})).status_code == 200}
    assert opened == {
        *("bundles:activities", "recommendations:paste", "recommendations:kcs"),
        *("api:course-detail", "api:topics-list", "api:activities-list", "api:kcs-list"),
    }


def test_a_command_takes_a_users_permissions(ta, trained):
    assert "distance" in command("recommend", "cs1", "--as", "ta")
    with pytest.raises(CommandError, match="ta may not export this course"):
        command("export_course", "cs1", "--as", "ta")

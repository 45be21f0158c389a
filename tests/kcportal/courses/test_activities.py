from kcportal.courses.actions import move_topic
from kcportal.courses.for_students import without_solution
from kcportal.courses.models import Activity, Course
from tests.helpers import OpenForm, run_jobs, table, text_of
from tests.programs import TOTAL

LIST = "/courses/cs1/activities/"


def form(**changes):
    fields = {"title": "Bill", "kind": "challenge", "language": "python", "code": TOTAL}
    return {**fields, "based_on": 1, **changes}


def test_a_new_activity_is_matched_without_retraining(instructor, trained):
    instructor.post(f"{LIST}new/", form(topic_name="loops"))
    run_jobs()

    added = trained.activities.get(title="Bill")
    assert added.topic.name == "Loops"
    assert added.vectors.get().version == trained.versions.get()
    assert table("recommend", "cs1", "--activity", added.key)[0]["recommended"] == "total"


def test_an_edit_changes_the_matches_even_before_a_worker_runs(instructor, trained, activities):
    instructor.post(f"{LIST}{activities['doubling'].pk}/edit/", form())
    page = instructor.get(activities["doubling"].get_absolute_url())
    assert page.context["comparisons"][0].right.key == "total"


def test_the_second_of_two_edits_is_kept_in_its_form(instructor, activities):
    address = f"{LIST}{activities['total'].pk}/edit/"
    instructor.post(address, form(title="First"))
    page = instructor.post(address, form(title="Second"))

    assert "Someone else changed" in page.text
    assert 'value="Second"' in page.text
    assert page.context["theirs"].title == "First"


def test_code_past_the_limit_is_refused_with_the_reason(instructor, course):
    page = instructor.post(f"{LIST}new/", form(code="x = " + "[" * 500 + "]" * 500))
    assert "nests more than" in page.text
    assert not course.activities.filter(title="Bill").exists()


def test_a_deleted_activity_is_no_longer_recommended(instructor, trained, activities):
    instructor.post(f"{LIST}delete/", {"activities": activities["total"].pk})
    assert "total" not in {row["recommended"] for row in table("recommend", "cs1")}


def test_the_list_searches_code_and_filters_by_kind(ta):
    page = ta.get(LIST, {"q": "UPPER", "kind": "example"})
    assert [activity.key for activity in page.context["page"]] == ["echo"]


def test_topics_are_reordered_and_deleted_without_their_activities(instructor, course):
    loops, inputs, recursion = course.topics.all()
    for _ in range(2):  # the second press must not put it back
        instructor.post("/courses/cs1/topics/order/", {"topic": recursion.pk, "before": inputs.pk})
    instructor.post(f"/courses/cs1/topics/{loops.pk}/", {"delete": 1})

    assert [topic.name for topic in course.topics.all()] == ["Recursion", "Input"]
    assert course.activities.filter(topic=None).count() == 4


def test_an_open_form_follows_a_topic_that_was_renamed(instructor, course, activities):
    opened = OpenForm(instructor, f"{LIST}{activities['total'].pk}/edit/", "#activity")
    OpenForm(instructor, "/courses/cs1/topics/", "ol form").send(name="Iteration")
    opened.send(title="The bill")

    assert [topic.name for topic in course.topics.all()] == ["Iteration", "Input", "Recursion"]
    assert course.activities.get(title="The bill").topic.name == "Iteration"


def test_an_older_page_does_not_rename_a_topic_again(instructor, colleague, course):
    older = OpenForm(colleague, "/courses/cs1/topics/", "ol form")
    OpenForm(instructor, "/courses/cs1/topics/", "ol form").send(name="Iteration")
    assert "Someone else has just changed “Iteration”" in text_of(older.send(name="Repeating"))
    assert course.topics.first().name == "Iteration"


def test_the_list_is_in_teaching_order(ta, course):
    for topic in course.topics.reverse():
        move_topic(course, topic.pk, before=None)
    on_the_page = [activity.key for activity in ta.get(LIST).context["page"]]
    in_the_api = [each["key"] for each in ta.get(f"/api/v1{LIST}").json()["results"]]
    assert on_the_page[:4] == in_the_api[:4] == ["factorial", "doubling", "echo", "guests"]


def test_letter_case_does_not_count_in_any_alphabet(ta, load):
    load([{"id": "u", "title": "Übung (1)", "topic": "Études", "code": "x = 1"}])
    for words in ("übung", "ÜBUNG (", "u\u0308bung"):
        assert [activity.key for activity in ta.get(LIST, {"q": words}).context["page"]] == ["u"]
    assert ta.get(f"/api/v1{LIST}", {"topic": "études"}).json()["count"] == 1

    for name in ("Étude", "étude", "e\u0301tude"):
        load([{"code": "x = 1"}], name)
    assert [course.title for course in Course.objects.exclude(slug="cs1")] == ["Étude"]


def test_a_program_of_empty_lines_gives_a_small_page(ta, trained):
    few, many = (
        ta.post("/courses/cs1/paste/", {"code": TOTAL + "\n" * lines + TOTAL})
        for lines in (4_000, 25_000)
    )
    assert few.text.count("data-line=") < 100
    assert "more than 5,000 lines" in many.text


def open_edit(client, activity):
    return OpenForm(client, f"{activity.get_absolute_url()}edit/", "#activity")


def test_an_older_edit_page_saves_only_what_was_changed_on_it(instructor, colleague, course):
    total = course.activities.get(key="total")
    older = open_edit(colleague, total)
    open_edit(instructor, total).send(title="Theirs", blanks=["2"])
    older.send(statement="Ours")
    total.refresh_from_db()
    assert (total.title, total.blanks, total.statement) == ("Theirs", [2], "Ours")


def test_two_edits_of_one_field_are_a_conflict_that_names_it(instructor, colleague, course):
    total = course.activities.get(key="total")
    older = open_edit(colleague, total)
    open_edit(instructor, total).send(title="Theirs", blanks=["2"])
    answer = text_of(older.send(title="Ours", blanks=["1"]))
    assert "has also changed its title, blanks and line notes" in answer
    assert course.activities.get(key="total").title == "Theirs"


def test_an_edit_of_a_deleted_activity_keeps_its_text(instructor, course):
    older = open_edit(instructor, course.activities.get(key="total"))
    course.activities.filter(key="total").update(is_deleted=True)
    answer = text_of(older.send(statement="Long work"))
    assert "has deleted this activity" in answer
    assert "Long work" in answer


def test_the_form_recognises_the_language(instructor, course):
    form = OpenForm(instructor, f"{LIST}new/", "#activity")
    form.send(title="Hello", code='#include <stdio.h>\nint main() { printf("Hi"); }')
    assert course.activities.get(title="Hello").language == "c"


def test_a_comment_does_not_make_the_solution_fit_to_be_starter_code():
    for starter in ("x = 1\nprint(x)", "x = 1\n# print(x)"):
        code = '"""Model answer."""\nx = 1  # first\nprint(x)'
        assert without_solution(Activity(kind="challenge", code=code, starter=starter)).code == ""

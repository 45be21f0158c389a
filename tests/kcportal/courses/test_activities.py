from tests.helpers import run_jobs, table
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
    instructor.post(f"{LIST}{activities['total'].pk}/delete/")
    assert "total" not in {row["recommended"] for row in table("recommend", "cs1")}


def test_the_list_searches_code_and_filters_by_kind(ta):
    page = ta.get(LIST, {"q": "UPPER", "kind": "example"})
    assert [activity.key for activity in page.context["page"]] == ["echo"]


def test_topics_are_reordered_and_deleted_without_their_activities(instructor, course):
    loops, _, recursion = course.topics.all()
    instructor.post(f"/courses/cs1/topics/{recursion.pk}/", {"do": "up"})
    instructor.post(f"/courses/cs1/topics/{loops.pk}/", {"do": "delete"})

    assert [topic.name for topic in course.topics.all()] == ["Recursion", "Input"]
    assert course.activities.filter(topic=None).count() == 4

import json

import pytest
from django.core.management import CommandError

from kcportal.jobs.models import State
from tests.helpers import command, run_jobs, table
from tests.programs import ROWS


def test_the_old_model_serves_until_the_new_one_is_ready(instructor, trained, activities):
    activities["echo"].delete()
    instructor.post("/courses/cs1/retrain/")
    instructor.post("/courses/cs1/retrain/")
    assert trained.jobs.filter(state=State.QUEUED).count() == 1
    assert instructor.get(activities["total"].get_absolute_url()).context["comparisons"]

    run_jobs()
    assert trained.versions.get(is_active=True).number == 2


def test_the_command_supersedes_a_queued_training(course):
    command("train", "cs1", "--background")
    command("train", "cs1", "--seed", 3)
    assert [job.state for job in course.jobs.all()] == [State.DONE, State.CANCELLED]
    assert course.versions.get().seed == 3


def test_one_activity_is_too_few(load):
    load(ROWS[:1])
    with pytest.raises(CommandError, match="at least two"):
        command("train", "cs1")


def test_an_untrained_course_says_so(course):
    with pytest.raises(CommandError, match="not been trained"):
        command("recommend", "cs1")


def test_challenges_get_examples_by_default(trained):
    arguments = "recommend", "cs1", "--activity", "record", "--format", "json"
    found = [row["recommended"] for row in json.loads(command(*arguments))]
    assert found[0] == "tallest"
    assert set(found) <= {"total", "tallest", "echo", "factorial"}


def test_the_pairs_are_proposed_as_bundles(trained):
    bundle = {row["activity"]: row["bundle"] for row in table("propose_bundles", "cs1")}
    assert bundle["total"] == bundle["distance"] != bundle["tallest"] == bundle["record"]

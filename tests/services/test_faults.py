"""Whatever happens to a job's processes, nothing is lost and the last good model keeps serving."""

import os
import signal

import pytest

from tests.portal import Portal, eventually
from tests.services.client import QUICK_HEARTBEAT, Api, many_rows
from tests.stack import same_stack_as_the_suite

SIZE = 400


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    with same_stack_as_the_suite() as stack:
        portal = Portal(tmp_path_factory.mktemp("faults"), **stack, **QUICK_HEARTBEAT)
        with portal.serving():
            yield Api(portal)


@pytest.fixture(scope="module")
def course(api):
    return api.trained_course("Faults", many_rows(SIZE))


def test_a_training_outlives_its_whole_worker(api, course):
    api.running(course, job := api.train(course, 1))
    os.killpg(api.workers("slow")[0].pid, signal.SIGKILL)
    assert api.recommends(course)
    assert api.finished(course, job)["state"] == "done"
    assert "Its worker stopped" in api.job(course, job)["log"]


def test_a_job_that_dies_every_time_stops_and_says_why(api, course):
    job = api.train(course, 2)
    for attempt in range(3):
        eventually(lambda n=attempt: api.job(course, job)["log"].count("worker stopped") == n)
        api.running(course, job)
        api.kill_workers("slow")
    assert api.finished(course, job)["outcome"].startswith("Gave up. Its worker stopped")
    assert api.recommends(course)


def test_an_import_that_is_killed_is_done_again_and_only_once(api):
    course = api("post", "", json={"title": "Import"})["slug"]
    job = api("post", api.previewed(course, many_rows(3000)), json={})
    api.running(course, job)
    api.kill_workers("quick")
    assert api("get", f"{course}/activities/")["count"] in (0, 3000)
    assert api.finished(course, job)["outcome"].startswith("Imported: 3,000 new")
    api("delete", f"{course}/")


def test_a_task_that_is_delivered_twice_runs_once(api, course):
    job = api.train(course, 3)
    api.portal.python(
        f"from kcportal.jobs.broker import publish; job = Job.objects.get(pk={job['id']});"
        "from kcportal.jobs.registry import Queue;"
        "publish(job, Queue.SLOW); publish(job, Queue.SLOW)"
    )
    assert api.finished(course, job)["log"].count("Finding the patterns") == 1


def test_an_edit_and_a_deletion_during_training_both_hold(api, course):
    api.running(course, job := api.train(course, 4))
    api("delete", api.first_activity(course))
    edited = api(
        "patch", api.first_activity(course), json={"code": "d = {}\nd[k] = d.get(k, 0) + 1"}
    )
    assert api.finished(course, job)["state"] == "done"

    (match,) = api("post", f"{course}/match/", json={"code": edited["code"], "top": 1})
    assert match["recommended"]["id"] == edited["id"]
    assert api("get", f"{course}/activities/")["count"] == SIZE - 1


def test_a_course_that_is_deleted_during_training_leaves_the_worker_free(api, course):
    api.running(course, api.train(course, 5))
    api("delete", f"{course}/")
    assert api.recommends(api.trained_course("Afterwards"))

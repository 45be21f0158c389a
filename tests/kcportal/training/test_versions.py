import numpy as np
import pytest
from bs4 import BeautifulSoup
from django.core.management import CommandError

from kcportal.audits.actions import give_verdict
from kcportal.jobs.actions import MAX_QUEUED_PER_USER
from kcportal.jobs.models import State
from kcportal.jobs.sweeper import tidy
from kcportal.recommendations.models import ModelFile
from kcportal.server.demo import create_demo_course
from kcportal.training import jobs
from kcportal.training.actions import request_training, switch_to, train_now
from recommender import methods
from recommender.signals import Signal
from tests.helpers import OpenForm, command, run_jobs
from tests.programs import ROWS


def compared(admin, first, second):
    address = f"/admin/versions/{first.pk}/compare/{second.pk}/"
    assert "<progress" in admin.get(address).text
    run_jobs()
    return admin.get(address)


def active(course):
    return course.versions.get(is_active=True).number


def test_an_unchanged_course_is_skipped(trained):
    job = request_training(trained)
    run_jobs()
    job.refresh_from_db()
    assert (job.outcome, active(trained)) == ("Skipped: nothing has changed since version 1.", 1)


def test_a_worse_version_waits_for_a_decision(admin, course, load, monkeypatch):
    load([{**row, "bundle": f"Pair {at // 2}"} for at, row in enumerate(ROWS)])
    train_now(course)
    train = methods.train

    def forgetful(*arguments):
        model = train(*arguments)
        for table in ("patterns", "words"):
            model.arrays[f"{table}.weights"][:] = 0
        model.arrays["taught"] = -model.first_weights.max(axis=0) * (np.arange(len(Signal)) > 0)
        return model

    monkeypatch.setattr(methods, "train", forgetful)
    command("train", "cs1", "--seed", 1, "--background")
    run_jobs()
    worse, good = course.versions.all()
    assert (active(course), worse.is_held) == (1, True)
    assert worse.quality["bundles"] < good.quality["bundles"] == 1
    assert compared(admin, good, worse).context["shifts"]

    admin.post(f"/admin/versions/{worse.pk}/")
    assert active(course) == 2
    admin.post(f"/admin/versions/{good.pk}/")
    assert active(course) == 1


def test_a_course_retrains_itself_once_enough_has_changed(trained, load):
    for count, version in [(9, 1), (10, 2), (10, 2)]:
        load([{"id": n, "code": f"x = {n}"} for n in range(count)])
        tidy()
        run_jobs()
        assert active(trained) == version


def test_a_cancelled_job_saves_nothing_and_can_be_retried(admin, course):
    admin.post("/admin/")
    admin.post(f"/admin/jobs/{course.jobs.get().pk}/")
    run_jobs()
    assert not course.versions.exists()
    admin.post(f"/admin/jobs/{course.jobs.get().pk}/", {"retry": 1})
    run_jobs()
    assert active(course) == 1


def test_pruning_keeps_verdicts_and_what_cannot_be_read(ta, trained, activities, monkeypatch):
    monkeypatch.setattr(jobs, "VERSIONS_KEPT", 1)
    give_verdict(ta.user, activities["total"], activities["distance"], rating="good")
    train_now(trained)
    ModelFile.objects.update(tensors=b"cut")
    train_now(trained)
    assert [version.number for version in trained.versions.all()] == [3, 2]
    assert trained.verdicts.get().model_version == 1


def test_a_job_that_always_crashes_says_why(course, monkeypatch):
    monkeypatch.setattr(methods, "train", lambda *_: 1 / 0)
    request_training(course)
    run_jobs()
    job = course.jobs.get()
    assert (job.state, job.attempts) == (State.FAILED, 3)
    with pytest.raises(CommandError, match="crashed with ZeroDivisionError"):
        command("train", "cs1")


def test_a_users_waiting_jobs_are_capped(instructor, course):
    for seed in range(MAX_QUEUED_PER_USER + 1):
        last = instructor.post(
            "/api/v1/courses/cs1/jobs/train/", {"seed": seed}, "application/json"
        )
    assert (last.status_code, course.jobs.count()) == (400, MAX_QUEUED_PER_USER)


def test_the_page_says_when_no_worker_is_alive(admin):
    assert "No worker is alive" in admin.get("/admin/").text


def test_a_compared_version_links_to_its_own_score(admin):
    course = create_demo_course()
    first, second = (train_now(course, method).version for method in ("paper", "logic"))
    page = compared(admin, first, second)
    cells = BeautifulSoup(page.text, "html.parser").select("td:has(.amount)")
    assert cells
    for cell in cells:
        score = admin.get(cell.a["href"]).context["comparison"].score
        assert f"{score:.2f}" == cell.select_one(".amount").text.strip()


def test_a_rollback_stands_until_that_course_is_retrained(admin, trained, load):
    first = trained.versions.get()
    load([{"id": f"n{n}", "code": f"x = {n}"} for n in range(12)])
    train_now(trained)
    switch_to(first)
    load([{"id": f"m{n}", "code": f"y = {n}"} for n in range(12)])
    page = admin.post("/admin/", follow=True)
    tidy()
    run_jobs()
    assert ("Left as rolled back: “CS1”" in page.text, active(trained)) == (True, 1)

    admin.post("/courses/cs1/retrain/")
    run_jobs()
    assert (active(trained), trained.versions.filter(is_rollback=True).count()) == (3, 0)


def test_a_cancelled_comparison_says_so_and_can_be_run_again(admin, trained):
    address = (
        f"/admin/versions/{trained.versions.get().pk}/compare/{train_now(trained).version.pk}/"
    )
    admin.get(address)
    admin.post(f"/admin/jobs/{trained.jobs.first().pk}/")
    assert "Cancelled by admin" in admin.get(address).text
    OpenForm(admin, address, "form:has([name=retry])").send(retry=1)
    run_jobs()
    assert "The first recommendation differs" in admin.get(address).text

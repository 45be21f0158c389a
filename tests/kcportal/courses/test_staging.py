import zipfile
from contextlib import nullcontext
from datetime import timedelta

import pytest
from django.apps import apps
from django.test import Client
from django.utils import timezone

from kcportal.common.batches import create_in_batches
from kcportal.common.errors import Refused
from kcportal.courses.actions import create_course, delete_course
from kcportal.courses.activities import save_activity
from kcportal.courses.models import Activity, Course
from kcportal.courses.staging import hide, purge_what_is_due, staged_write, staging_area
from kcportal.exchange.formats.items import Item
from kcportal.exchange.importing import carry_out, import_records
from kcportal.exchange.merging import plan
from kcportal.exchange.records import check_items
from kcportal.jobs.sweeper import tidy
from kcportal.learning.actions import save_submissions
from kcportal.learning.models import Attempt
from kcportal.learning.reading import Submissions
from kcportal.learning.reading.events import Event
from kcportal.publishing.actions import publish
from tests.helpers import command


def all_rows():
    return {model: model._base_manager.count() for model in apps.get_models()}


def new_records(count):
    rows = [
        {"id": f"n{n}", "code": f"x = {n}", "topic": "New", "bundle": "B"} for n in range(count)
    ]
    return check_items(Item(row["id"], row) for row in rows).records


def test_an_import_that_fails_at_its_last_step_leaves_nothing(course):
    def fail(summary, area):
        raise Refused("No.")

    before = all_rows()
    with pytest.raises(Refused):
        carry_out(course, lambda: plan(course, new_records(450)), None, fail)
    assert all_rows() == before


@pytest.mark.parametrize("edits", [1, 2])
def test_an_import_is_planned_again_when_the_course_changes_meanwhile(course, edits):
    plans = []

    def plan_and_be_overtaken():
        plans.append(plan(course, new_records(3)))
        if len(plans) <= edits:
            key = f"n{len(plans)}"
            save_activity(Activity(course=course, key=key, title=key, code=f"x = {len(plans)}"))
        return plans[-1]

    assert carry_out(course, plan_and_be_overtaken, None).startswith(f"{3 - edits} new")
    assert course.activities.filter(key__startswith="n", topic__name="New").count() == 3


@pytest.mark.parametrize("is_imported", [False, True])
def test_only_edits_of_what_is_imported_hold_an_import_up(course, is_imported):
    import_records(course, new_records(1))
    edited = course.activities.get(key="n0" if is_imported else "total")

    def plan_and_edit():
        steps = plan(course, new_records(3))
        edited.title += "!"
        save_activity(edited)
        return steps

    with pytest.raises(Refused, match="kept being edited") if is_imported else nullcontext():
        carry_out(course, plan_and_edit, None)
    assert course.activities.filter(key="n2").exists() != is_imported
    assert course.activities.get(pk=edited.pk).title == edited.title


def test_a_large_course_is_out_of_reach_at_once_and_purged_later(trained, admin, monkeypatch):
    monkeypatch.setattr("kcportal.courses.staging._PURGED_AT_ONCE", 1)
    link = publish(trained).get_absolute_url()
    delete_course(trained)
    assert [Client().get(link).status_code, admin.get("/courses/cs1/").status_code] == [404, 404]
    assert create_course("CS1").slug == "cs1"
    assert Activity.objects.exists()
    tidy()
    assert not Activity.with_deleted.exists()


def test_the_area_of_a_killed_process_goes_only_once_its_life_is_over(db):
    area = hide(Course(), timezone.now() + timedelta(hours=1))
    purge_what_is_due()
    assert Course.with_hidden.filter(pk=area.pk).update(purge_at=timezone.now()) == 1
    purge_what_is_due()
    assert not Course.with_hidden.exists()


def test_attempts_that_are_being_staged_count_nowhere(course):
    def log(students):
        return Submissions(
            [Event(str(n), "total", None, 0, True, "x = 1") for n in range(students)]
        )

    data_set, _ = save_submissions(course, "Class", log(2))
    problem = data_set.problems.get()
    with staging_area(course) as area:
        staged = area.data_sets.create()
        staged.attempts.create(problem=problem, student="new", order=0, is_correct=True)
        command("mistakes", "cs1")
    assert data_set.problems.get().outcomes["tried"] == 2


def killed_while_staging(course):
    """What a process leaves when it dies between two batches of an import of submissions."""
    area = hide(Course(owner=course), timezone.now() + timedelta(minutes=2))
    data_set = area.data_sets.create(name="Class")
    problem = data_set.problems.create(key="total")
    data_set.attempts.create(problem=problem, student="s", order=0, is_correct=True, code="MINE")


def test_staged_attempts_go_with_their_course(course):
    killed_while_staging(course)
    delete_course(course)
    assert not Course.with_hidden.exists()
    assert not Attempt.objects.exists()


def test_a_backup_holds_nothing_that_is_staged(course, tmp_path):
    killed_while_staging(course)
    command("backup", tmp_path / "backup.zip")
    with zipfile.ZipFile(tmp_path / "backup.zip") as archive:
        assert not any(b"MINE" in archive.read(name) for name in archive.namelist())
        assert archive.read("courses.course.jsonl").count(b"\n") == 1
        assert archive.read("courses.activity.jsonl").count(b"\n") == 8


def test_staged_activities_count_under_no_topic(course, monkeypatch):
    def sizes():
        return [topic.activities.count() for topic in course.topics.all()]

    def insert_and_look(rows):
        create_in_batches(rows)
        seen.append(sizes())

    seen = []
    monkeypatch.setattr("kcportal.exchange.importing.create_in_batches", insert_and_look)
    import_records(course, check_items([Item("", {"code": "x = 1", "topic": "loops"})]).records)
    assert (seen[-1], sizes()) == ([4, 2, 2], [5, 2, 2])


def test_a_write_whose_area_has_expired_saves_nothing(course):
    def stage(area):
        area.topics.create(name="Half", position=9)
        Course.with_hidden.filter(pk=area.pk).update(purge_at=timezone.now())
        return lambda: area.topics.update(course=course)

    with pytest.raises(Refused):
        staged_write(course, stage)
    assert course.topics.count() == 3


def test_a_first_import_shows_no_course_until_it_is_whole(load, monkeypatch):
    def die(rows):
        seen.append(Course.objects.count())
        raise KeyboardInterrupt

    seen = []
    monkeypatch.setattr("kcportal.exchange.importing.create_in_batches", die)
    with pytest.raises(KeyboardInterrupt):
        load([{"code": "x = 1"}], "new")
    assert (seen, Course.with_hidden.count()) == ([0], 0)

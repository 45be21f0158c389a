"""What another release derived is rebuilt without anyone asking."""

import json

import pytest

from kcportal.curriculum.models import MapVersion, Profile
from kcportal.jobs.models import Job, State
from kcportal.jobs.sweeper import tidy
from kcportal.recommendations import versions
from kcportal.recommendations.models import ModelFile, ModelVersion
from tests.helpers import command, run_jobs, table, text_of


def restart(course):
    versions._load.cache_clear()
    course.lock()


@pytest.fixture
def outdated(trained):
    ModelVersion.objects.update(extractor="older", seed=7)
    ModelFile.objects.update(manifest={"format": 1})
    trained.activities.filter(key="echo").update(error_line=1)
    restart(trained)
    return trained


def test_a_page_says_so_and_queues_one_rebuild(ta, outdated):
    address = outdated.activities.get(key="echo").get_absolute_url()
    for _ in range(2):
        assert "made by another release. A new one is trained by itself" in text_of(ta.get(address))
    assert Job.objects.filter(state=State.QUEUED).count() == 1

    run_jobs()
    assert ta.get(address).context["comparisons"]
    assert versions.active_version(outdated).seed == 7
    echo = outdated.activities.get(key="echo")
    assert (echo.error_line, echo.revision) == (None, 1)


def test_the_sweep_finds_it_before_anyone_looks(outdated):
    tidy()
    run_jobs()
    assert not versions.active_version(outdated).is_outdated


@pytest.mark.parametrize("name", ["recommend", "propose_bundles"])
def test_a_command_rebuilds_on_the_spot(outdated, name):
    assert table(name, "cs1")
    assert versions.active_version(outdated).number == 2


def test_a_damaged_model_queues_a_retraining_and_is_kept(ta, trained):
    ModelFile.objects.update(tensors=b"cut")
    restart(trained)
    assert "damaged" in text_of(ta.get("/courses/cs1/"))
    run_jobs()
    assert [version.is_active for version in trained.versions.all()] == [True, False]


def test_a_rebuild_that_fails_is_not_repeated(ta, outdated):
    outdated.activities.exclude(key="echo").update(is_deleted=True)
    for _ in range(2):
        ta.get("/courses/cs1/")
        run_jobs()
    assert Job.objects.filter(state=State.FAILED).count() == 1


def test_the_map_and_its_profiles_are_drawn_anew(ta, course, load):
    load([{"id": f"n{n}", "code": "x = 1\n" + "print(x)\n" * n} for n in range(12)])
    drawn = json.loads(command("curriculum_map", "cs1"))
    MapVersion.objects.update(extractor="older")
    Profile.objects.update(extractor="older", concepts=[])

    assert "It is being drawn anew" in text_of(ta.get("/courses/cs1/map/"))
    run_jobs()
    assert "drawn anew" not in text_of(ta.get("/courses/cs1/map/"))
    assert json.loads(command("curriculum_map", "cs1")) == drawn

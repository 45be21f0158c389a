"""Run inside a portal: the access test's course, with everything in proportion to its size."""

import random
from itertools import pairwise
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from lti_tool.models import LtiUser

from benchmarks.measuring import COURSE
from kcportal.accounts.models import User
from kcportal.bundles.actions import accept
from kcportal.bundles.proposals import Proposer
from kcportal.courses.models import Course
from kcportal.curriculum.jobs import draw_map
from kcportal.exchange.jobs import preview_upload
from kcportal.jobs.actions import enqueue
from kcportal.learning.groups import Grouper
from kcportal.publishing.actions import publish
from kcportal.recommendations.catalogue import catalogue_of
from kcportal.recommendations.decisions import decide
from kcportal.recommendations.models import Verdict
from kcportal.training.jobs import compare_versions
from kcportal.uploads.actions import store_upload
from tests.helpers import command, run_jobs
from tests.kcportal.world import build_world
from tests.kcportal.writes import PASSWORD
from tests.programs import jsonl

Things = dict[str, Any]  # the numbers that the addresses take


def begin() -> Things:
    def load(rows: list[dict[str, str]], name: str) -> None:
        (path := settings.DATA_DIR / "rows.jsonl").write_text(jsonl(rows))
        command("import_course", name, path)

    judge = User.objects.create_superuser("judge", password=PASSWORD)
    things: Things = build_world(load, COURSE, "x", judge)
    run_jobs()
    Course.objects.get(slug=COURSE).memberships.create(user=judge, role="instructor")
    LtiUser.objects.update(auth_user=judge)
    return things | {"registration": str(things["registration"])}


def curate(first: int) -> None:
    """Accept half the proposals, judge a pair for one activity in five, and pin some."""
    course = Course.objects.get(slug=COURSE)
    judge = User.objects.get(username="judge")
    catalogue = catalogue_of(course)
    proposals = list(Proposer(catalogue).in_teaching_order())[::2]
    offers = [each.offer for each in proposals if min(e.pk for e in each.everyone) > first]
    accept(course, judge, offers)
    pairs = [pair for each in proposals for pair in pairwise(e.pk for e in each.everyone)]
    pairs = [pair for pair in pairs if min(pair) > first][: len(catalogue.entries) // 5]
    activities = course.activities.in_bulk()
    rng = random.Random(0)
    Verdict.objects.bulk_create(
        Verdict(
            course=course,
            judge=judge,
            activity_id=one,
            recommended_id=other,
            activity_code=activities[one].code,
            recommended_code=activities[other].code,
            rating=rng.choice(["good", "good", "partly", "wrong"]),
            source=rng.choice(["random", "doubtful"]),
            model_version=1,
            score=0.5,
            kcs=["TOTAL"],
        )
        for one, other in pairs
    )
    for one, other in pairs[::20]:
        decide(activities[one], activities[other], "pin", judge)


def finish(things: Things, source: str) -> Things:
    """Point the addresses at the large things."""
    course = Course.objects.get(slug=COURSE)
    judge = User.objects.get(username="judge")
    file = SimpleUploadedFile("again.jsonl", Path(source).read_bytes())
    upload = store_upload(course, judge, "activities", preview_upload, [file])
    enqueue(draw_map, course, None)
    version, old_version, *_ = course.versions.all()
    enqueue(compare_versions, course, None, first=version.pk, second=version.pk)
    run_jobs()
    data_set = course.data_sets.get(name="Submissions")
    problem = data_set.problems.all()[0]
    return things | {
        "upload": upload.pk,
        "version": version.pk,
        "old_version": old_version.pk,
        "data_set": data_set.pk,
        "problem": problem.pk,
        "group": Grouper(data_set).groups(problem)[0].key,
        "link": {str(problem.pk): "", f"initial-{problem.pk}": problem.key},
        "picture": course.pictures.create(digest="0" * 32, media_type="image/png", data=b"").digest,
        "student_link": publish(course, helps_with_attempts=True).secret,
        "job": enqueue(draw_map, course, None, seed=2).pk,
    }

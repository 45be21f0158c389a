from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import TypedDict

from django.db import transaction
from django.utils import timezone

from kcportal.common.batches import create_in_batches
from kcportal.common.errors import Refused
from kcportal.courses.activities import recheck_code
from kcportal.courses.models import Activity, Course
from kcportal.courses.staging import staging_area
from kcportal.evaluation.judgements import Pair, learned_pairs, to_learn_from, verdicts_of
from kcportal.jobs.derived import basis_of
from kcportal.jobs.registry import Queue, job_kind
from kcportal.jobs.runs import Run
from kcportal.recommendations.catalogue import complete_catalogue_of, steps_of
from kcportal.recommendations.jobs import request_vectors
from kcportal.recommendations.models import ModelVersion, StoredNeighbours
from kcportal.recommendations.neighbours import dump_graph
from kcportal.recommendations.scoring import field_of
from kcportal.recommendations.tagger import Tagger
from kcportal.recommendations.vectors import document_of, vector_row
from kcportal.recommendations.versions import (
    NoModel,
    activate,
    active_version,
    add_version,
    is_usable,
    stage_version,
)
from kcportal.training.differences import differences, differences_basis
from kcportal.training.inheritance import keep_edited_kcs
from kcportal.training.learning import calibrate, learn, usable
from kcportal.training.models import VersionComparison
from kcportal.training.quality import HeldOut
from recommender import methods
from recommender.evaluation.retrieval import Scorer
from recommender.model import within

VERSIONS_KEPT = 5


@job_kind("train", Queue.SLOW)
def train_course(
    run: Run, *, method: str, seed: int, force: bool = False, heir_of: int | None = None
) -> None:
    """Train a model outside any transaction, and publish it in one short one.

    With `force`, neither an unchanged course nor a worse result holds it back. `heir_of` is the
    course that this one was copied from.
    """
    course = run.job.course
    read_at = timezone.now()
    if (active := active_version(course)) and active.is_outdated:
        recheck_code(course)
    activities = list(course.activities.all())
    if len(activities) < 2:
        raise Refused("A course needs at least two activities to be trained.")
    documents = [document_of(activity) for activity in activities]
    said = usable(to_learn_from(course), activities)
    facts = {"seed": seed, "data_hash": basis_of(documents, said, verdicts_of(course))}
    same = course.versions.filter(method=method, **facts).exclude(is_active=False, is_held=False)
    if not force and (twin := next(filter(is_usable, same), None)):
        same.filter(pk=twin.pk).update(data_read_at=read_at)
        run.finish(f"Skipped: nothing has changed since {twin}.")
        return

    model = methods.train(documents, method, seed, within(run.progress, 0, 0.55))
    ancestor = Course.objects.filter(pk=heir_of or course.pk).first() or course
    keep_edited_kcs(course, ancestor, model, dict(zip(activities, documents, strict=True)))
    profiles = []
    for done, document in enumerate(documents):
        run.progress("Matching the activities", 0.55 + 0.3 * done / len(documents))
        profiles.append(model.profile(document))
    del documents
    learned = {each.pair for each in said}
    held_out = HeldOut(course, activities, learned)
    field = field_of(activities, profiles, steps_of(course.topics.all()))
    if said:
        run.progress("Learning from your people", 0.85)
        learn(model, activities, field, said)

    run.progress("Checking the result", 0.9)
    neighbours = dump_graph(
        activities, field.graph([a.language for a in activities], model.weights)
    )
    tagger = Tagger(course, model)
    if tagger.book.ignored:  # it is measured as the pages will score
        field = field_of(
            activities, list(map(tagger.adjusted, profiles)), steps_of(course.topics.all())
        )
    scorer = partial(field.scores, weights=model.weights)
    quality = held_out.measure(scorer)
    calibrate(model, quality)
    is_held = not force and _is_a_step_back(course, activities, learned, scorer)

    run.progress("Saving the model", 0.95)
    with staging_area(course) as area:
        version = stage_version(
            area,
            model,
            activity_count=len(activities),
            data_read_at=read_at,
            quality=quality.summary,
            learned_from=sorted(map(sorted, learned)),
            is_held=is_held,
            **facts,
        )
        StoredNeighbours.objects.create(version=version, tensors=neighbours)
        create_in_batches(map(partial(vector_row, version), activities, profiles))
        _publish(run, version)
    prune_versions(course)


@transaction.atomic
def _publish(run: Run, version: ModelVersion) -> None:
    course = run.job.course
    course.lock()
    version.course.lock()  # its staging area
    version.job = run.job
    add_version(course, version)
    if not version.is_held:
        activate(version)
        request_vectors(course)
    verdict = " It scores worse, and waits for a decision." if version.is_held else ""
    run.finish(f"Trained {version} on {version.activity_count:,} activities.{verdict}")


class Settings(TypedDict):
    method: str
    seed: int


def usual_settings(course: Course) -> Settings:
    """The method and seed of the active version."""
    if (version := active_version(course)) and version.method in methods.METHODS:
        return {"method": version.method, "seed": version.seed}
    return {"method": methods.DEFAULT_METHOD, "seed": 0}


def _is_a_step_back(
    course: Course, activities: Sequence[Activity], learned: set[Pair], scorer: Scorer
) -> bool:
    """Whether the new model is clearly worse, on what neither it nor the active one learned."""
    held_out = HeldOut(course, activities, learned | learned_pairs([active_version(course)]))
    with suppress(NoModel):
        if (quality := held_out.measure(scorer)).summary:
            return quality.is_clearly_worse_than(
                held_out.measure_stored(complete_catalogue_of(course))
            )
    return False


@job_kind("compare versions", Queue.SLOW)
def compare_versions(run: Run, *, first: int, second: int) -> None:
    course = run.job.course
    found = course.versions.in_bulk([first, second])
    if found.keys() != {first, second}:
        raise Refused("One of the two versions has been deleted.")
    result = {
        "basis": differences_basis(course),
        "report": differences([found[first], found[second]], run.progress),
    }
    with transaction.atomic():
        run.finish(f"Compared {found[first]} with {found[second]}.")
        VersionComparison.objects.update_or_create(result, first_id=first, second_id=second)


def prune_versions(course: Course) -> None:
    """Delete old versions. A damaged version stays, for whoever wants to find out why."""
    for version in course.versions.all()[VERSIONS_KEPT:]:
        if not (version.is_outdated or is_usable(version)):
            continue
        with staging_area(course) as area, transaction.atomic():
            course.lock()
            course.versions.filter(pk=version.pk, is_active=False).update(course=area)

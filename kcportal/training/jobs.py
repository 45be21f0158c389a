import json
from collections.abc import Sequence
from hashlib import sha256

from django.db import transaction
from django.utils import timezone

from kcportal.common.errors import Refused
from kcportal.jobs.registry import Queue, job_kind
from kcportal.jobs.runs import Run
from kcportal.recommendations.jobs import request_vectors
from kcportal.recommendations.vectors import document_of, store_vectors
from kcportal.recommendations.versions import activate, store_version
from recommender import methods
from recommender.model import Document, within


@job_kind("train", Queue.SLOW)
def train_course(run: Run) -> None:
    """All the slow work happens outside any transaction; one short one then publishes it."""
    course, method, seed = run.job.course, run.job.arguments["method"], run.job.arguments["seed"]
    read_at = timezone.now()
    activities = list(course.activities.all())
    if len(activities) < 2:
        raise Refused("A course needs at least two activities to be trained.")
    documents = [document_of(activity) for activity in activities]
    model = methods.train(documents, method, seed, within(run.progress, 0, 0.8))
    vectors = []
    for done, document in enumerate(documents):
        run.progress("Matching the activities", 0.8 + 0.2 * done / len(documents))
        vectors.append(model.encode(document).vector)

    with transaction.atomic():
        course.lock()
        run.confirm()
        version = store_version(
            course,
            model,
            job=run.job,
            seed=seed,
            data_hash=data_hash(documents),
            activity_count=len(activities),
            data_read_at=read_at,
        )
        store_vectors(version, zip(activities, vectors, strict=True))
        activate(version)
        request_vectors(course)
        run.finish(f"Trained {version} on {len(activities):,} activities.")


def data_hash(documents: Sequence[Document]) -> str:
    digest = sha256()
    for each in documents:
        fields = [each.code, each.language, each.title, each.statement, each.topic]
        digest.update(json.dumps(fields).encode())
    return digest.hexdigest()

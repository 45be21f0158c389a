from collections.abc import Sequence
from typing import Any

import numpy as np
from django.db import transaction

from kcportal.common.errors import Refused
from kcportal.courses.models import Activity, Course
from kcportal.evaluation.labels import labels_of
from kcportal.evaluation.models import Evaluation
from kcportal.jobs.registry import Queue, job_kind
from kcportal.jobs.runs import Run
from kcportal.recommendations.catalogue import complete_catalogue_of
from kcportal.recommendations.vectors import document_of
from kcportal.recommendations.versions import active_version
from recommender import methods
from recommender.evaluation.retrieval import Labels, ask, mean_reciprocal_rank, summarise
from recommender.model import Document, within
from recommender.ranking import Index
from recommender.vectors import Vector

_MISSES_SHOWN = 12


@job_kind("evaluate", Queue.SLOW)
def evaluate_course(run: Run) -> None:
    # The web process imports this module too, and must not load torch.
    from recommender.evaluation.baselines import baselines

    course = run.job.course
    activities = list(course.activities.all())
    documents, labels = [document_of(each) for each in activities], labels_of(course, activities)
    if not ask(lambda row: np.zeros(len(activities)), labels):
        raise Refused("The course has no bundles to be measured against; curate a few first.")

    run.progress("Measuring the portal's ranker", 0)
    index = Index(_default_vectors(course, activities, documents))
    rankers = [_measure("The portal's ranker", index, labels)]
    for name, vectors in baselines(documents, 0, within(run.progress, 0.1, 1)):
        rankers.append(_measure(name, Index(vectors), labels))

    queries = [q for each in ask(index.scores_of, labels).values() for q in each]
    misses = sorted((q for q in queries if q.ranks[0] > 1), key=lambda query: -query.ranks[0])
    report = {
        "queries": len(queries),
        "first": len(queries) - len(misses),
        "within_five": sum(query.ranks[0] <= 5 for query in queries),
        "rankers": rankers,
        "misses": [
            {"rank": q.ranks[0], "activities": [activities[r].pk for r in (q.row, q.mate, q.first)]}
            for q in misses[:_MISSES_SHOWN]
        ],
    }
    with transaction.atomic():
        run.finish(f"Measured {len(rankers)} rankers on {len(queries):,} queries.")
        Evaluation.objects.update_or_create({"report": report}, course=course)


def _default_vectors(
    course: Course, activities: Sequence[Activity], documents: Sequence[Document]
) -> list[Vector]:
    """Those that the pages use, unless the course has no model of the default method."""
    if (version := active_version(course)) and version.method == methods.DEFAULT_METHOD:
        catalogue = complete_catalogue_of(course)
        return [catalogue.vector_of(activity) for activity in activities]
    model = methods.train(documents)
    return [model.encode(document).vector for document in documents]


def _measure(name: str, index: Index, labels: Labels) -> dict[str, Any]:
    from recommender.evaluation.structure import structure

    asked = ask(index.scores_of, labels)
    return {
        "name": name,
        "mrr": mean_reciprocal_rank(asked),
        "finding": {sought: summarise(queries) for sought, queries in asked.items()},
        "structure": structure(index, labels),
    }

import logging
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from django.db import transaction
from scipy import sparse

from kcportal.common.database_errors import DATABASE_OUTAGES
from kcportal.common.errors import Refused
from kcportal.common.text import counted
from kcportal.courses.models import Activity, Course
from kcportal.evaluation.judgements import learned_pairs, verdicts_state
from kcportal.evaluation.labels import labels_of
from kcportal.evaluation.models import Evaluation
from kcportal.evaluation.reports import Figures, Miss, Report
from kcportal.history.state import course_state
from kcportal.jobs.derived import basis_of
from kcportal.jobs.registry import Queue, job_kind
from kcportal.jobs.runs import Run, Superseded
from kcportal.llm.asking import Asker
from kcportal.llm.consent import is_switched_on
from kcportal.recommendations.catalogue import Catalogue, complete_catalogue_of, steps_of
from kcportal.recommendations.neighbours import graph_of
from kcportal.recommendations.ranking import recommend
from kcportal.recommendations.scoring import field_of
from kcportal.recommendations.standings import Standings
from kcportal.recommendations.vectors import document_of
from kcportal.recommendations.versions import active_version
from recommender import methods
from recommender.candidates import MOST_ALIKE
from recommender.evaluation.retrieval import (
    Labels,
    Query,
    Ranker,
    ask,
    by_score,
    mean_reciprocal_rank,
    summarise,
)
from recommender.extractor import code_version
from recommender.model import Document, Progress, within
from recommender.ranking import Index
from recommender.vectors import Floats, Indices, Mask, Vector

logger = logging.getLogger(__name__)

_MISSES_SHOWN = 12


def evaluation_basis(course: Course) -> str:
    return basis_of(
        code_version("evaluation.retrieval", "evaluation.structure", "evaluation.baselines"),
        list(course.versions.filter(is_active=True).values_list("number")),
        course_state(course),
        verdicts_state(course),
        is_switched_on(course),
    )


@job_kind("evaluate", Queue.SLOW)
def evaluate_course(run: Run, *, baselines: bool = False) -> None:
    """Measure the portal's ranker. The `baselines` take minutes, since some have to be trained."""

    course = run.job.course
    basis = evaluation_basis(course)
    activities = list(course.activities.all())
    version = active_version(course)
    # Without stand-ins, since a language model must not be sent the code of a class.
    documents = [replace(document_of(each), code=each.code) for each in activities]
    labels = labels_of(course, activities, learned_pairs([version]))
    if not ask(lambda row, sought: np.flatnonzero(sought), labels):
        raise Refused("The course has no bundles to be measured against; curate a few first.")

    run.progress("Measuring the portal's ranker", 0)
    if version:
        catalogue = complete_catalogue_of(course)
        if not catalogue.row_of.keys() >= {each.pk for each in activities}:
            raise Refused("An activity was deleted meanwhile. Measure again.")
        index = Index(catalogue.vectors_of(activities))
        asked = ask(_as_on_the_pages(catalogue, activities), labels)
        rows = [catalogue.row_of[each.pk] for each in activities]
        graph = graph_of(catalogue)[rows][:, rows]
    else:
        model = methods.train(documents)
        field = field_of(
            activities, list(map(model.profile, documents)), steps_of(course.topics.all())
        )
        asked = ask(by_score(partial(field.scores, weights=model.weights), labels), labels)
        index = field.index
        graph = field.graph([each.language for each in activities], model.weights)
    rankers = [_figures("The portal's ranker", asked, index, graph, labels)]
    asker = Asker(course) if baselines and is_switched_on(course) else None
    rivals = _baselines(documents, asker, within(run.progress, 0.1, 1)) if baselines else {}
    failed = {}
    for name, vectors_of in rivals.items():
        try:
            rival = Index(vectors_of())
        except (Superseded, *DATABASE_OUTAGES):
            raise
        except Exception as error:  # the other rankers' figures are still worth having
            logger.warning("%s failed", name, exc_info=not isinstance(error, Refused))
            failed[name] = str(error) if isinstance(error, Refused) else f"It crashed: {error!r}"
        else:
            rivals_asked = ask(by_score(partial(_by_likeness, rival), labels), labels)
            rankers.append(_figures(name, rivals_asked, rival, rival.graph, labels))

    queries = [query for each in asked.values() for query in each]
    misses = sorted((q for q in queries if q.ranks[0] > 1), key=lambda query: -query.ranks[0])
    report: Report = {
        "version": version.number if version else None,
        "method": version.method if version else methods.DEFAULT_METHOD,
        "queries": len(queries),
        "first": len(queries) - len(misses),
        "within_five": sum(query.ranks[0] <= 5 for query in queries),
        "baselines": baselines,
        "rankers": rankers,
        "failed": failed,
        "remarks": asker.remarks() if asker else [],
        "misses": [_miss(query, activities) for query in misses[:_MISSES_SHOWN]],
    }
    with transaction.atomic():
        run.finish(
            f"Measured {counted(len(rankers), 'ranker')} on {counted(len(queries), 'query')}."
        )
        Evaluation.objects.update_or_create({"report": report, "basis": basis}, course=course)


def _by_likeness(index: Index, row: int, _: Mask) -> Floats:
    return index.scores_of(row)


def _baselines(
    documents: Sequence[Document], asker: Asker | None, progress: Progress
) -> dict[str, Callable[[], list[Vector]]]:
    # The web process imports this module too, and must not load torch.
    from recommender.evaluation.baselines import baselines
    from recommender.evaluation.llm_baselines import llm_baselines

    if not asker:
        return baselines(documents, 0, progress)
    asker.progress = within(progress, 0.5, 1)
    return baselines(documents, 0, within(progress, 0, 0.5)) | llm_baselines(documents, asker)


def _as_on_the_pages(catalogue: Catalogue, activities: Sequence[Activity]) -> Ranker:
    """The very lists that people get, with their verdicts, pins and blocks."""
    place = {activity.pk: at for at, activity in enumerate(activities)}

    everyones = Standings(catalogue)

    def rank(row: int, sought: Mask) -> Indices:
        activity = activities[row]
        matches = recommend(catalogue, activity, top=MOST_ALIKE, standings=everyones.of(activity))
        return np.array([place[each.entry.pk] for each in matches if each.entry.pk in place], int)

    return rank


def _figures(
    name: str, asked: dict[str, list[Query]], index: Index, graph: sparse.csr_array, labels: Labels
) -> Figures:
    from recommender.evaluation.structure import structure

    return {
        "name": name,
        "mrr": mean_reciprocal_rank(asked),
        "finding": {sought: summarise(queries) for sought, queries in asked.items()},
        "structure": structure(index, graph, labels),
    }


def _miss(query: Query, activities: Sequence[Activity]) -> Miss:
    rank = int(query.ranks[0]) if math.isfinite(query.ranks[0]) else None
    rows = query.row, query.mate, query.first
    return {"rank": rank, "activities": [activities[row].pk for row in rows]}

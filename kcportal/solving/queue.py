"""The order in which challenges most need their solutions."""

from contextlib import suppress

import numpy as np

from kcportal.courses.models import Course
from kcportal.recommendations.catalogue import Catalogue, catalogue_of
from kcportal.recommendations.neighbours import graph_of
from kcportal.recommendations.versions import NoModel
from recommender.bundling import best_scores


def unsolved_in(course: Course) -> list[int]:
    """Return the unsolved challenges' numbers: without any code first, then the least certain."""
    with suppress(NoModel):
        return catalogue_of(course).derived(_neediest_first)
    unsolved = course.activities.in_teaching_order().filter(is_unsolved=True)
    return list(unsolved.values_list("pk", flat=True))


def _neediest_first(catalogue: Catalogue) -> list[int]:
    rows = np.flatnonzero(~catalogue.is_solved)
    certainty = best_scores(graph_of(catalogue)[rows][:, catalogue.is_example])
    order = np.lexsort((certainty, catalogue.has_code[rows]))
    pks: list[int] = catalogue.pks[rows[order]].tolist()
    return pks

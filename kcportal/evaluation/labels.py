from collections.abc import Sequence

import numpy as np

from kcportal.bundles.models import Placement
from kcportal.courses.models import Activity, Course, Kind
from recommender.evaluation.retrieval import Labels


def labels_of(course: Course, activities: Sequence[Activity]) -> Labels:
    bundles = dict(
        Placement.objects.filter(bundle__course=course).values_list("activity", "bundle")
    )
    return Labels(
        np.array([each.kind == Kind.EXAMPLE for each in activities], bool),
        np.array([bundles.get(each.pk, 0) for each in activities], int),
        np.array([each.topic_id or 0 for each in activities], int),
        np.array([each.language for each in activities], str),
    )

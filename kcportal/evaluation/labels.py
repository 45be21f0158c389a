from collections.abc import Collection, Sequence

import numpy as np

from kcportal.bundles.models import Placement
from kcportal.courses.models import Activity, Course, Kind
from kcportal.evaluation.judgements import Pair
from kcportal.recommendations.entries import Entry
from recommender.evaluation.retrieval import Labels


def labels_of(
    course: Course, activities: Sequence[Activity | Entry], learned: Collection[Pair]
) -> Labels:
    """The kind, bundle, topic and language of each activity.

    A bundle that holds a pair that was learned from counts as none.
    """
    placements = Placement.objects.filter(bundle__course=course).order_by()
    bundle_of = dict(placements.values_list("activity", "bundle"))
    seen = {bundle_of.get(a) for a, b in learned if bundle_of.get(a) == bundle_of.get(b)}
    bundle_of = {pk: bundle for pk, bundle in bundle_of.items() if bundle not in seen}
    return Labels(
        np.array([each.kind == Kind.EXAMPLE for each in activities], bool),
        np.array([bundle_of.get(each.pk, 0) for each in activities], int),
        np.array([each.topic_id or 0 for each in activities], int),
        np.array([each.language for each in activities], str),
    )

"""Keeping each activity's stored vector up to date with its code."""

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from kcportal.courses.models import Activity
from kcportal.recommendations.models import ActivityVector, ModelVersion
from kcportal.recommendations.versions import model_of
from recommender.model import Document, Profile, Progress, no_progress

BATCH = 500


def document_of(activity: Activity) -> Document:
    """What a model sees of an activity.

    The topic goes by its number, so that renaming one changes no score.
    """
    topic = str(activity.topic_id) if activity.topic_id else None
    return Document(
        activity.matched_code,
        activity.language,
        activity.title,
        activity.statement,
        topic,
        activity.starter,
        activity.section,
        activity.place or 0,
    )


def lacking_vectors(version: ModelVersion) -> QuerySet[Activity]:
    current = version.vectors.filter(activity=OuterRef("pk"), revision=OuterRef("revision"))
    return version.course.activities.exclude(Exists(current))


def refresh_vectors(
    version: ModelVersion, progress: Progress = no_progress, most: int | None = None
) -> int:
    """Compute the missing and the stale ones, and say how many that were."""
    missing = list(lacking_vectors(version).values_list("pk", flat=True)[:most])
    for start in range(0, len(missing), BATCH):
        progress("Matching new and changed activities", start / len(missing))
        model = model_of(version)
        batch = version.course.activities.filter(pk__in=missing[start : start + BATCH])
        _store(version, [vector_row(version, a, model.profile(document_of(a))) for a in batch])
    return len(missing)


def vector_row(version: ModelVersion, activity: Activity, profile: Profile) -> ActivityVector:
    return ActivityVector(
        version=version,
        activity=activity,
        revision=activity.revision,
        data=profile.vector.to_bytes(),
        asks=profile.cues.asks.to_bytes(),
        offers=profile.cues.offers.to_bytes(),
        kc_shares=profile.kc_shares,
    )


@transaction.atomic
def _store(version: ModelVersion, rows: list[ActivityVector]) -> None:
    """Store vectors, except those of activities that were edited or deleted in the meantime."""
    version.course.lock()
    activities = Activity.objects.filter(pk__in=[row.activity_id for row in rows])
    revisions = dict(activities.values_list("pk", "revision"))
    rows = [row for row in rows if revisions.get(row.activity_id) == row.revision]
    ActivityVector.objects.bulk_create(
        rows,
        BATCH,
        update_conflicts=True,
        update_fields=["revision", "data", "asks", "offers", "kc_shares"],
        unique_fields=["version", "activity"],
    )

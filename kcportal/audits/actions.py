from typing import Any

from django.db import transaction
from django.utils import timezone

from kcportal.accounts.models import User
from kcportal.audits.models import Assignment
from kcportal.common.errors import Refused
from kcportal.courses.models import Activity
from kcportal.recommendations.catalogue import catalogue_of
from kcportal.recommendations.comparison import compare
from kcportal.recommendations.models import Source, Verdict, VerdictQuerySet


def own_verdicts(judge: User, one: Activity, other: Activity) -> VerdictQuerySet:
    both = [one, other]
    return Verdict.objects.fresh().filter(judge=judge, activity__in=both, recommended__in=both)


def give_verdict(judge: User, activity: Activity, recommended: Activity, **opinion: Any) -> Verdict:
    """Store a verdict on a pair. It replaces the judge's earlier verdict on the same code."""
    if activity == recommended:
        raise Refused("A pair takes two different activities.")
    course = activity.course
    both = [activity, recommended]
    catalogue = catalogue_of(course)
    comparison = compare(catalogue, activity, recommended)
    with transaction.atomic():
        course.lock()
        assignments = judge.assignments.filter(activity__in=both, recommended__in=both)
        earlier = own_verdicts(judge, *both).first()
        assignment = assignments.last()
        assignments.update(is_open=False, is_skipped=False, closed_at=timezone.now())
        verdict = Verdict(
            pk=earlier.pk if earlier else None,
            course=course,
            judge=judge,
            activity=activity,
            recommended=recommended,
            source=next((each.source for each in (earlier, assignment) if each), Source.CHOSEN),
            model_version=catalogue.version.number,
            activity_code=activity.code,
            recommended_code=recommended.code,
            score=comparison.score,
            kcs=[share.key for share in comparison.leading],
            **opinion,
        )
        verdict.save()
    return verdict


def skip(assignment: Assignment) -> None:
    still_open = Assignment.objects.filter(pk=assignment.pk, is_open=True)
    still_open.update(is_open=False, is_skipped=True, closed_at=timezone.now())

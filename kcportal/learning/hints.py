"""What can be said of one attempt at a challenge. The attempt is not stored."""

import re
import threading
from datetime import timedelta

from cachetools import LRUCache, cached
from django.db.models import Count, F, QuerySet
from django.utils import timezone

from kcportal.courses.models import Activity, StandIn
from kcportal.learning.models import Attempt, Problem
from recommender.kcs.flaws import is_undefined
from recommender.kcs.outline import Outline
from recommender.learning.submissions import Submission
from recommender.mistakes.examiner import UNKNOWN, Examiner, Mistake, is_a_lesson

_SOLUTIONS_READ = 40  # so that the first hint at a challenge is quick too
_CHALLENGES_KEPT = 50


def hint_for(challenge: Activity, code: str) -> Mistake:
    attempt = Submission(code, challenge.language)
    mistake = _examiner_of(challenge).hint_for(attempt)
    if mistake.key == "UNDEFINED" and _uses_what_is_given(attempt, challenge):
        return Mistake(UNKNOWN)
    return mistake


def _uses_what_is_given(attempt: Submission, challenge: Activity) -> bool:
    """Whether the task speaks of an undefined name. Its tests may well define it."""
    outline = Outline(attempt.tree)
    undefined = {node.word for node in outline.nodes if is_undefined(node, outline)}
    return not undefined.isdisjoint(
        re.findall(r"\w+", f"{challenge.statement} {challenge.starter}")
    )


def _problems_of(challenge: Activity) -> QuerySet[Problem]:
    return Problem.objects.filter(activity=challenge, data_set__course=challenge.course_id)


def _state_of(challenge: Activity) -> object:
    classes = _problems_of(challenge).values_list("pk", "data_set__changed_at")
    return challenge.pk, challenge.updated_at, tuple(classes)


@cached(LRUCache(_CHALLENGES_KEPT), _state_of, condition=threading.Condition())
def _examiner_of(challenge: Activity) -> Examiner:
    """Build an examiner from the author's and classes' solutions. A draft may be wrong."""
    own = challenge.code if challenge.stand_in_source == StandIn.DRAFT else challenge.matched_code
    passing = Attempt.objects.filter(problem__in=_problems_of(challenge), is_correct=True)
    counts = passing.exclude(code="").values_list("code").annotate(students=Count("student"))
    commonest = [code for code, _ in counts.order_by("-students", "code")[:_SOLUTIONS_READ]]
    codes = filter(None, [own, *commonest])
    return Examiner([Submission(code, challenge.language) for code in codes])


def count_hint(challenge: Activity, key: str) -> None:
    """Count a hint. This does not lock the course, so nothing that is cached expires."""
    if not is_a_lesson(key):
        return
    today = timezone.localdate()
    monday = today - timedelta(days=today.weekday())
    sightings = challenge.course.sightings
    sighting, _ = sightings.get_or_create(challenge=challenge, kind=key, week=monday)
    sightings.filter(pk=sighting.pk).update(count=F("count") + 1)

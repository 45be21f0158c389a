"""A class's typical passing attempts, as stand-ins for the solutions that challenges lack."""

from kcportal.courses.models import Activity, Course, StandIn
from kcportal.courses.stand_ins import offer, withdraw
from kcportal.learning.models import Problem
from recommender.spoilers import without_comments

_FEWEST_ALIKE = 3  # students who solved it one way, so that the code is not one person's own


def lend_attempts(course: Course) -> int:
    """Bring these stand-ins up to date with the course's classes, and say how many are new."""
    problems = Problem.objects.filter(
        data_set__course=course, data_set__is_simulated=False, activity__is_unsolved=True
    )
    programs = {}
    for problem in problems.select_related("activity"):
        if problem.linked and (code := _typical_attempt(problem)):
            programs[problem.linked.pk] = code
    lent = Activity.with_deleted.filter(course=course, stand_in_source=StandIn.CLASS)
    withdraw(course, lent.exclude(pk__in=programs))
    return offer(course, StandIn.CLASS, programs)


def _typical_attempt(problem: Problem) -> str:
    """The most usual attempt of its most usual way, without comments."""
    if not (problem.has_figures and problem.ways and problem.ways[0]["students"] >= _FEWEST_ALIKE):
        return ""
    attempt = problem.attempts.filter(pk=problem.ways[0]["attempt"], is_correct=True).first()
    lines = without_comments(attempt.code, problem.language).splitlines() if attempt else []
    return "\n".join(line.rstrip() for line in lines if line.strip())

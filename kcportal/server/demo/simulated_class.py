"""A made-up class for the demo course. Most KCs come with practice, and two stay hard."""

import random

import numpy as np
from django.db import transaction

from kcportal.courses.models import Course, Kind
from kcportal.learning.actions import save_submissions
from kcportal.learning.jobs import catch_up_mistakes
from kcportal.learning.reading import Submissions
from kcportal.learning.reading.events import Event
from recommender.learning.q_matrices import QMatrix, kcs_in
from recommender.learning.simulation import simulate
from recommender.syntax import parse

STUDENTS = 30
HARD = ("BEST", "NESTED_LOOP")
_MENDED = 0.6  # of the failed first attempts
_SLIPS = {
    " > ": " < ",
    " < ": " <= ",
    " += ": " = ",
    " + ": " - ",
    " == ": " != ",
    "= 0": "= 1",
    "range(": "range(1 + ",
    "print(": "print((",
}


@transaction.atomic
def add_simulated_class(course: Course) -> None:
    challenges = list(
        course.activities.filter(kind=Kind.CHALLENGE, language="python", is_unsolved=False)
    )
    kcs, needs = QMatrix.of([sorted(kcs_in(parse(each.code, "python"))) for each in challenges])
    is_hard = np.isin(kcs, HARD)
    ease = np.where(is_hard, -2.4, 0.05)
    rates = np.where(is_hard, 0, 0.3 / needs.sum(axis=0) ** 0.7)
    log = simulate(needs, ease, rates, STUDENTS, seed=0)
    rng = random.Random(0)
    rows = zip(log.students.tolist(), log.problems.tolist(), log.correct.tolist(), strict=True)
    events = []
    for order, (student, problem, is_correct) in enumerate(rows):
        challenge = challenges[problem]
        code = challenge.code
        if not is_correct:
            slip = rng.choice([each for each in _SLIPS if each in code][:3] or ["("])
            code = code.replace(slip, _SLIPS.get(slip, "(("), 1)
        events.append(Event(str(student), challenge.key, None, 2 * order, is_correct, code))
        if not is_correct and rng.random() < _MENDED:
            events.append(
                Event(str(student), challenge.key, None, 2 * order + 1, True, challenge.code)
            )
    data_set, _ = save_submissions(course, "A simulated class", Submissions(events))
    data_set.is_simulated = True
    data_set.save()
    catch_up_mistakes(data_set)

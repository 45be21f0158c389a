"""A data set's first attempts, as the analysis reads them."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from django.db.models import Min

from kcportal.common.errors import Refused
from kcportal.courses.programs import language_of
from kcportal.learning.models import DataSet, Problem
from kcportal.learning.reports import Filter
from recommender.learning.log import FEWEST_STUDENTS, Log
from recommender.learning.submissions import Submission
from recommender.syntax import Program, parse

_SHORT_LINES = 3
_SOLUTIONS_READ = 30


@dataclass
class FirstAttempts:
    log: Log
    numbers: list[int]  # of the attempts in the database
    submissions: list[Submission]
    problems: list[Problem]
    languages: list[str]
    filters: dict[str, Filter]

    @cached_property
    def solutions(self) -> list[list[Program]]:
        """For each problem, some correct solutions, or else the code of its linked activity."""
        found = []
        for problem, language in zip(self.problems, self.languages, strict=True):
            right = problem.saved_attempts.filter(is_correct=True).exclude(code="").order_by("pk")
            trees = [
                Submission(code, language).tree
                for code in right.values_list("code", flat=True)[:_SOLUTIONS_READ]
            ]
            linked = problem.linked
            found.append(trees or ([parse(linked.code, linked.language)] if linked else []))
        return found


def first_attempts(data_set: DataSet, drop_short: bool, drop_sudden: bool) -> FirstAttempts:
    """Each student's first attempt at each problem.

    The earliest row present counts as the first attempt.
    """
    problems = list(data_set.problems.select_related("activity"))
    column = {problem.pk: at for at, problem in enumerate(problems)}
    earliest: dict[tuple[int, int], tuple[int, bool, str]] = {}
    # Students go by their first row, since a pseudonym differs from one portal to the next.
    students = dict(data_set.attempts.order_by().values_list("student").annotate(Min("pk")))
    _require_enough(len(students))
    rows = data_set.attempts.values_list("student", "problem", "pk", "is_correct", "code")
    for student, problem, pk, is_correct, code in rows.iterator(2_000):
        if student in students and problem in column:
            earliest.setdefault((students[student], column[problem]), (pk, is_correct, code))
    earliest = dict(sorted(earliest.items(), key=lambda item: item[0][0]))
    numbers, outcomes, codes = zip(*earliest.values(), strict=True)
    who, what = np.array(list(earliest)).T
    log = Log(who, what, np.array(outcomes))

    short = np.array(
        [0 < sum(bool(line.strip()) for line in c.split("\n")) <= _SHORT_LINES for c in codes]
    )
    sudden = log.sudden_changes()
    kept = np.flatnonzero(~(short & drop_short) & ~(sudden & drop_sudden))
    _require_enough(len(set(log.students[kept].tolist())))
    languages = [
        language_among([codes[at] for at in np.flatnonzero(log.problems == p)])
        for p in range(len(problems))
    ]
    submission = cache(Submission)  # many students hand in the very same code
    return FirstAttempts(
        log[kept],
        [numbers[at] for at in kept],
        [submission(codes[at], languages[log.problems[at]]) for at in kept],
        problems,
        languages,
        {
            "short": {"on": drop_short, "first_attempts": int(short.sum())},
            "sudden": {"on": drop_sudden, "first_attempts": int(sudden.sum())},
        },
    )


def _require_enough(students: int) -> None:
    if students < FEWEST_STUDENTS:
        raise Refused(f"Figures over fewer than {FEWEST_STUDENTS} students are withheld.")


def language_among(codes: list[str]) -> str:
    votes = Counter[str]()
    for code in sorted(filter(None, codes))[:: len(codes) // 9 + 1]:
        with suppress(Refused):
            votes[language_of(code)] += 1
    return max(votes, key=votes.__getitem__, default="python")

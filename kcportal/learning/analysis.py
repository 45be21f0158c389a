"""Everything that is computed from a data set, as one report."""

from collections import Counter

import numpy as np

from kcportal.learning.candidates import discover
from kcportal.learning.first_attempts import FirstAttempts
from kcportal.learning.kc_models import TRIVIAL
from kcportal.learning.models import DataSet, Mistake
from kcportal.learning.reports import FinderReport, ProblemDetails, Report
from kcportal.recommendations.kcs import KcBook
from recommender.learning.contest import compare_models
from recommender.learning.curves import late_error
from recommender.learning.log import FEWEST_STUDENTS
from recommender.learning.q_matrices import QMatrix, kcs_in, nodes_in, random_tags, shown_by
from recommender.model import Progress, within
from recommender.patterns.fine import fine_patterns
from recommender.statistics import medoid
from recommender.syntax import Program

_FAILURES_READ = 40


def analyse(
    data_set: DataSet, firsts: FirstAttempts, seed: int, progress: Progress
) -> tuple[Report, dict[int, list[float]]]:
    log = firsts.log
    report, values = discover(firsts, seed, within(progress, 0, 0.7))
    tags = _rival_tags(data_set, firsts, report, seed)
    blame = _blame(data_set, firsts)
    tags["blamed"] = [
        sorted({blame[row] for row in np.flatnonzero(log.problems == at)} - {""})
        for at in range(len(firsts.problems))
    ]
    models = {key: QMatrix.of(each) for key, each in tags.items() if any(each)}
    patterns = models.get("patterns", QMatrix([], np.zeros((0, 0), bool)))
    blamed = {}
    if "blamed" in models:
        blamed["blamed"] = np.array(blame)[:, None] == np.array(models["blamed"].kcs)
    return {
        **report,
        "students": len(log.stretches),
        "problems": len(firsts.problems),
        "first_attempts": len(log),
        "seed": seed,
        "filters": firsts.filters,
        "problem_details": [_problem(firsts, at) for at in range(len(firsts.problems))],
        "models": compare_models(log, models, TRIVIAL, seed, within(progress, 0.7, 1), blamed),
        "late_errors": {
            kc: late_error(log, needs)
            for kc, needs in zip(patterns.kcs, patterns.needs.T, strict=True)
        },
    }, values


def _blame(data_set: DataSet, firsts: FirstAttempts) -> list[str]:
    """Return the KC of each first attempt's mistake, or "" where it has none."""
    book = KcBook(data_set.course)
    found = dict(Mistake.objects.filter(attempt__data_set=data_set).values_list("attempt", "kc"))
    keys = (found.get(number, "") for number in firsts.numbers)
    return ["" if key in book.ignored else book.head(key) for key in keys]


def _rival_tags(
    data_set: DataSet, firsts: FirstAttempts, report: FinderReport, seed: int
) -> dict[str, list[list[str]]]:
    book = KcBook(data_set.course)
    problems = firsts.problems

    def kcs(solution: Program) -> set[str]:
        return {book.head(key) for key in kcs_in(solution) - book.ignored}

    topics = [problem.linked and problem.linked.topic for problem in problems]
    return {
        "finder": [
            [c["name"] for c in report["candidates"] if at in c["problems"]]
            for at in range(len(problems))
        ],
        "patterns": [shown_by(each, kcs, more_than=0.4) for each in firsts.solutions],
        "nodes": [shown_by(each, nodes_in, more_than=0.2) for each in firsts.solutions],
        "topics": [[str(topic)] if topic else [] for topic in topics],
        "expert": [data_set.expert_tags.get(problem.key, []) for problem in problems],
        "single": [["Programming"] for _ in problems],
        "each": [[problem.key] for problem in problems],
        "random": random_tags(len(problems), seed),
    }


def _problem(firsts: FirstAttempts, at: int) -> ProblemDetails:
    problem = firsts.problems[at]
    rows = np.flatnonzero(firsts.log.problems == at)
    details: ProblemDetails = {
        "id": problem.key,
        "title": str(problem),
        "language": firsts.languages[at],
    }
    if len(rows) < FEWEST_STUDENTS:
        return details
    failed = rows[~firsts.log.correct[rows]].tolist()
    solved = [
        code
        for row in rows[firsts.log.correct[rows]].tolist()
        if (code := firsts.submissions[row].code)
    ]
    solution = max(
        solved,
        key=Counter(solved).__getitem__,
        default=problem.linked.code if problem.linked else "",
    )
    return {
        **details,
        "students": len(rows),
        "failed": len(failed),
        "failure": _typical(firsts, failed[:_FAILURES_READ]),
        "solution": solution,
    }


def _typical(firsts: FirstAttempts, rows: list[int]) -> str:
    """The failing code that is most like the others. One that parses says more of a KC."""
    written = [firsts.submissions[row] for row in rows if firsts.submissions[row].code]
    chosen = [each for each in written if not each.error_line] or written
    kcs = [{kc.pattern for kc in fine_patterns(each.tree)} for each in chosen]
    return chosen[medoid(kcs)].code if chosen else ""

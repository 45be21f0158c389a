"""KC-Finder on a data set, and what lets a person make sense of each candidate."""

from collections import Counter
from statistics import fmean

import numpy as np

from kcportal.learning.first_attempts import FirstAttempts
from kcportal.learning.reports import Candidate, Contrast, FinderReport, Side
from recommender.learning.baselines import baseline_aucs
from recommender.learning.curves import modelled_curve
from recommender.learning.kc_finder import Discovery, find_kcs
from recommender.learning.log import FEWEST_STUDENTS, Log
from recommender.learning.submissions import Submission
from recommender.model import Progress, within

FEWEST_TO_LEARN_FROM = 10


def discover(
    firsts: FirstAttempts, seed: int, progress: Progress
) -> tuple[FinderReport, dict[int, list[float]]]:
    """Run KC-Finder.

    Returns its part of the report and each attempt's values, given enough code.
    """
    rows = np.flatnonzero([bool(each.code) for each in firsts.submissions])
    log = firsts.log[rows]
    submissions = [firsts.submissions[at] for at in rows.tolist()]
    if len(set(log.students.tolist())) < FEWEST_TO_LEARN_FROM:
        return FinderReport(auc=None, auc_by_split=[], baselines={}, q_matrix=[], candidates=[]), {}
    programs = []
    for done, submission in enumerate(submissions):
        progress("Reading the code", 0.3 * done / len(submissions))
        programs.append(submission.contexts)
        submission.release_tokens()
    found = find_kcs(log, programs, len(firsts.problems), seed, within(progress, 0.3, 1))
    seen = np.bincount(log.problems, minlength=len(firsts.problems))
    q_matrix = found.q_matrix & (seen > 0)[:, None]
    candidates: list[Candidate] = []
    for kc, needs in enumerate(q_matrix.T):
        shown = np.flatnonzero(needs & (seen >= FEWEST_STUDENTS)).tolist()
        contrast, nearest = _contrast(found, kc, shown, log, submissions)
        candidates.append(
            {
                "name": f"Candidate {kc + 1}",
                "problems": np.flatnonzero(needs).tolist(),
                **modelled_curve(log, needs, found.values[:, kc]),
                "contrast": contrast,
                "nearest": nearest,
            }
        )
    report: FinderReport = {
        "auc": fmean(found.aucs) if found.aucs else None,
        "auc_by_split": found.aucs,
        "baselines": baseline_aucs(log, submissions, seed),
        "q_matrix": q_matrix.astype(int).tolist(),
        "candidates": candidates,
    }
    values = found.values.astype(float).round(3).tolist()
    return report, dict(zip((firsts.numbers[at] for at in rows.tolist()), values, strict=True))


def _contrast(
    found: Discovery, kc: int, problems: list[int], log: Log, submissions: list[Submission]
) -> tuple[Contrast | None, list[str]]:
    """A candidate's contrast in the problem where it stands out most, and the KCs nearest to it."""
    if not problems:
        return None, []
    own = found.values[:, kc]
    apart = own - found.values.mean(axis=1)
    problem = max(
        problems,
        key=lambda each: float(
            np.abs(apart[log.problems == each]).mean() * own[log.problems == each].std()
        ),
    )
    rows = np.flatnonzero(log.problems == problem)
    sides = []
    kcs = Counter[str]()
    for row in (int(rows[own[rows].argmin()]), int(rows[own[rows].argmax()])):
        submission = submissions[row]
        lines = found.network.attended_lines(submission.contexts)
        sides.append(
            Side(
                code=submission.code,
                lines=list(lines.items()),
                value=float(own[row]),
                is_correct=bool(log.correct[row]),
            )
        )
        kcs.update(key for line in lines for key in submission.kcs_by_line.get(line, [])[:1])
    return Contrast(problem=problem, sides=sides), [key for key, _ in kcs.most_common(3)]

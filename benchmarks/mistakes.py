"""Fit the weights that find a failed attempt's faulty line, and measure them on logs left out.

A log is a CSV file in order of time, with `student`, `problem`, `correct` (0 or 1) and `code`.
A case is a failed attempt that differs in a few lines from its student's next passing one.
Those lines are the answer, and that student's passing attempts are hidden.
"""

import argparse
import csv
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from recommender.learning.submissions import Submission
from recommender.listwise import Choice, fit_choices
from recommender.mistakes.examiner import Examiner
from recommender.mistakes.suspicion import SURE_FROM, WEIGHTS_FILE, Evidence, signs_of
from recommender.syntax import likely_language
from recommender.vectors import Floats

_MOST_LINES = 3
_FEWEST_LINES = 4  # of a program. In a shorter one there is little to choose from
_FEW_SOLUTIONS = 3
_FOLDS = 3
_PULL = 0.3

History = list[tuple[bool, Submission]]


class Case(NamedTuple):
    evidence: Evidence
    lines: set[int]
    has_few_solutions: bool
    weight: float


def changed_lines(failed: str, passed: str) -> set[int]:
    """The lines that were changed or deleted, if little else happened."""
    before, after = (
        {n: "".join(line.split()) for n, line in enumerate(code.split("\n"), 1) if line.strip()}
        for code in (failed, passed)
    )
    steps = SequenceMatcher(None, [*before.values()], [*after.values()], autojunk=False)
    edits = [step for step in steps.get_opcodes() if step[0] != "equal"]
    lines = {n for _, start, end, _, _ in edits for n in list(before)[start:end]}
    added = sum(end - start for *_, start, end in edits)
    is_small = len(lines) <= _MOST_LINES and added <= len(lines) + 1
    return lines if is_small and len(before) >= _FEWEST_LINES else set()


def cases_of(path: Path) -> Iterator[Case]:
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    language = Counter(likely_language(row["code"]) for row in rows[:50]).most_common(1)[0][0]
    submission = cache(partial(Submission, language=language))
    problems: dict[str, dict[str, History]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        attempt = row["correct"] == "1", submission(row["code"])
        problems[row["problem"]][row["student"]].append(attempt)
    for students in problems.values():
        histories = list(students.values())
        for fold in range(_FOLDS):
            others = (each for at, each in enumerate(histories) if at % _FOLDS != fold)
            passing = [code for history in others for passed, code in history if passed]
            for solutions in (passing, passing[:_FEW_SOLUTIONS]):
                examiner = Examiner(solutions)
                for history in histories[fold::_FOLDS]:
                    yield from _cases_in(history, examiner, solutions is not passing)


def _cases_in(history: History, examiner: Examiner, has_few: bool) -> Iterator[Case]:
    end = next((at for at, (passed, _) in enumerate(history) if passed), 0)
    failed = list(dict.fromkeys(code for _, code in history[:end]))
    for at, attempt in enumerate(failed):
        lines = changed_lines(attempt.code, history[end][1].code)
        if lines and not attempt.error_line:
            tries = failed[max(0, at - 2) : at] + failed[at + 1 : at + 3]
            # A student who tries often counts for less each time, and so does a wider change.
            weight = 1 / (len(failed) * len(lines)) ** 0.5
            if evidence := examiner.evidence_in(attempt, tries):
                yield Case(evidence, lines, has_few, weight)


class Model:
    def __init__(self, cases: list[Case]) -> None:
        self.names = sorted(
            {n for case in cases for found in case.evidence.values() for n in found}
        )
        self.weights = fit_choices([self._choice(case) for case in cases], _PULL)
        signs = [signs_of(self._scores(case)) for case in cases]
        calibration = LogisticRegression(fit_intercept=False, C=10)
        self.chance = calibration.fit(signs, list(map(self.is_right, cases))).coef_[0]

    def _choice(self, case: Case) -> Choice:
        rows = [[found.get(name, 0) for name in self.names] for found in case.evidence.values()]
        return Choice(np.array(rows), np.isin(list(case.evidence), list(case.lines)), case.weight)

    def _scores(self, case: Case) -> Floats:
        scores: Floats = self._choice(case).features @ self.weights
        return scores

    def is_right(self, case: Case) -> bool:
        return list(case.evidence)[self._scores(case).argmax()] in case.lines

    def is_sure(self, case: Case) -> bool:
        return bool(expit(self.chance @ signs_of(self._scores(case))) >= SURE_FROM)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", type=Path, nargs="+")
    parser.add_argument("--save", action="store_true", help="store the weights fitted on all")
    options = parser.parse_args()
    logs = {path.stem: list(cases_of(path)) for path in options.logs}
    for name, own in logs.items() if len(logs) > 1 else ():
        model = Model([case for other in logs.keys() - {name} for case in logs[other]])
        for has_few in (False, True):
            cases = [c for c in own if len(c.lines) == 1 and c.has_few_solutions == has_few]
            named = [model.is_right(case) for case in cases if model.is_sure(case)]
            print(
                f"{name}, {'three' if has_few else 'all'} solutions, {len(cases)} cases: "
                f"top1 {sum(named) / len(cases):.2f}, right if named {np.mean(named):.2f}"
            )
    if options.save:
        model = Model([case for cases in logs.values() for case in cases])
        evidence = dict(zip(model.names, model.weights.round(2).tolist(), strict=True))
        stored = {"evidence": evidence, "chance": model.chance.round(2).tolist()}
        WEIGHTS_FILE.write_text(json.dumps(stored, indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    main()

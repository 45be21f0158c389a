"""How likely each line of a failed attempt is to be the faulty one.

A line's score is a weighted sum of named evidence. `benchmarks.mistakes` fits the weights.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit, softmax

from recommender.learning.submissions import Submission
from recommender.mistakes.alignment import Change
from recommender.mistakes.programs import Reading
from recommender.mistakes.solutions import Neighbour, Solutions, twig_of
from recommender.syntax import LANGUAGES
from recommender.syntax.source import split_lines
from recommender.syntax.symbols import Sort
from recommender.syntax.tree import Literal
from recommender.vectors import Floats

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
SURE_FROM = 0.58  # the chance below which no line is named
_CHANGED_BY_ITS_STUDENT = 2.5  # added to the score
_SLIP = 2  # nodes
_SHARPNESS = 6  # how much more a nearer solution counts

Flaws = dict[str, list[int]]  # the lines of each misconception that a program shows by itself
Evidence = dict[int, dict[str, float]]  # by line


def evidence_in(
    attempt: Reading,
    solutions: Solutions,
    nearest: Sequence[Neighbour],
    flaws: Flaws,
    other_tries: Sequence[Submission],
) -> Evidence:
    """`other_tries` are the same student's failed attempts just before and after this one."""
    evidence: Evidence = defaultdict(lambda: defaultdict(float))
    _add_differences(evidence, nearest)
    _add_rarity(evidence, attempt, solutions)
    _add_lonely_names(evidence, attempt)
    _add_history(evidence, attempt, other_tries)
    for lines in flaws.values():
        for line in lines:
            evidence[line]["a misconception"] = 1 / len(lines) ** 0.5
    return {line: evidence[line] for line in attempt.spellings}


def _add_differences(evidence: Evidence, nearest: Sequence[Neighbour]) -> None:
    total = sum(each.likeness**_SHARPNESS for each in nearest) or 1
    for neighbour in nearest:
        weight = neighbour.likeness**_SHARPNESS / total
        for difference in neighbour.differences:
            is_a_slip = difference.change is Change.REPLACED and difference.size <= _SLIP
            for line in difference.lines if difference.old else ():
                found = evidence[line]
                found["near solutions differ in little else"] += weight / len(neighbour.differences)
                found["near solutions differ by a slip"] += weight * is_a_slip


def _add_rarity(evidence: Evidence, attempt: Reading, solutions: Solutions) -> None:
    for term in attempt.terms:
        found = evidence[term.line]
        if term.parts:
            rarity = 1 / (1 + solutions.twigs[twig_of(term)])
            found["a rare combination"] = max(found["a rare combination"], rarity)
        elif type(term.node) is Literal and not solutions.twigs[twig_of(term)]:
            is_text = term.node.is_literal(Sort.STR)
            found["an unknown string" if is_text else "an unknown constant"] = 1
    # The tree leaves out some of what can go wrong, such as declared types and input formats.
    for line, spelling in attempt.spellings.items():
        evidence[line]["a rare spelling"] = 1 / (1 + solutions.spellings[spelling])


def _add_lonely_names(evidence: Evidence, attempt: Reading) -> None:
    """Where variables are declared, one that is mentioned only once can stop the compiler."""
    if not LANGUAGES[attempt.submission.language].has_block_scope:
        return
    variables = [token for token in attempt.submission.tokens if token.sort == "variable"]
    mentions = Counter(token.text for token in variables)
    for token in variables:
        is_given = token.line in attempt.headers or not token.text.islower()
        if mentions[token.text] == 1 and not is_given:
            evidence[token.line]["a name that stands nowhere else"] = 1


def _add_history(evidence: Evidence, attempt: Reading, other_tries: Sequence[Submission]) -> None:
    ours = _squeezed_lines(attempt.submission)
    for other in other_tries:
        theirs = set(_squeezed_lines(other))
        changed = [line for line in attempt.spellings if ours[line - 1] not in theirs]
        for line in changed:
            evidence[line]["its student keeps changing it"] += 1 / len(changed) / len(other_tries)


def _squeezed_lines(submission: Submission) -> list[str]:
    return ["".join(line.split()) for line in split_lines(submission.code)]


class Suspicion(NamedTuple):
    lines: list[int]  # the likeliest first
    chance: float  # that the first is at fault

    @property
    def is_sure(self) -> bool:
        return self.chance >= SURE_FROM


@cache
def _weights() -> dict[str, Any]:
    weights: dict[str, Any] = json.loads(WEIGHTS_FILE.read_text("utf-8"))
    return weights


def signs_of(scores: Floats) -> list[float]:
    """What says whether the first line is right: its lead, and how suspect it is by itself."""
    return [float(softmax(scores).max()), float(scores.max()), 1]


def suspicion_of(evidence: Evidence, changed_by_its_student: Collection[int]) -> Suspicion:
    if not evidence:
        return Suspicion([], 0)
    weights = _weights()["evidence"]
    lines = list(evidence)
    scores = np.array([sum(weights.get(n, 0) * v for n, v in e.items()) for e in evidence.values()])
    scores = scores + _CHANGED_BY_ITS_STUDENT * np.isin(lines, list(changed_by_its_student))
    chance = expit(np.dot(signs_of(scores), _weights()["chance"]))
    return Suspicion([lines[at] for at in np.argsort(-scores, kind="stable")], float(chance))

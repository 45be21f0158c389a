"""Where a course's order, practice or variety looks wrong."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from scipy import sparse

from recommender.bundling import Rows
from recommender.curriculum.syllabus import Syllabus
from recommender.vectors import Indices, Mask

_CENTRAL_SHARE = 0.15  # a KC that makes up this much of a program is what the program is about
_FEWEST_CHALLENGES = 0.1  # with a smaller share, a course has its practice elsewhere
_SMALLEST_JUMP = 5


class KcFinding(NamedTuple):
    key: str
    rows: Indices  # the activities that it concerns; the one that needs the KC most comes first


def unprepared(syllabus: Syllabus) -> list[KcFinding]:
    """KCs that challenges need before any example has shown them."""
    if not syllabus.has_examples:
        return []
    is_early = syllabus.steps[:, None] < syllabus.taught_at
    concerned = syllabus.needs & is_early & ~syllabus.is_example[:, None]
    return _worth_telling(syllabus, concerned)


def unpractised(syllabus: Syllabus) -> list[KcFinding]:
    """KCs that examples teach and no challenge has.

    Nothing is said of a KC whose topic has an unsolved challenge, which may well be its practice.
    """
    if np.count_nonzero(~syllabus.is_example) < _FEWEST_CHALLENGES * len(syllabus.steps):
        return []
    is_in_doubt = np.isin(syllabus.steps, syllabus.steps[~syllabus.is_solved])
    may_be_practised = syllabus.has[~syllabus.is_example | is_in_doubt].any(axis=0)
    return _worth_telling(syllabus, syllabus.needs & ~may_be_practised)


def _worth_telling(syllabus: Syllabus, concerned: Mask) -> list[KcFinding]:
    """Findings from a matrix of activities by KCs.

    A KC that merely occurs in one program is no finding, nor is one that students can put
    together from others. Those that weigh most come first.
    """
    found = []
    for column in np.flatnonzero(concerned.any(axis=0) & syllabus.is_prerequisite).tolist():
        rows = np.flatnonzero(concerned[:, column])
        shares = syllabus.shares[rows, column]
        weight = shares.sum()
        if weight >= _CENTRAL_SHARE:
            found.append((weight, KcFinding(syllabus.keys[column], rows[np.argsort(-shares)])))
    return [finding for _, finding in sorted(found, key=lambda each: -each[0])]


def jumps(syllabus: Syllabus, topics: int) -> dict[int, list[str]]:
    """Return the new prerequisites of each step that has twice as many as a typical one.

    What one program needs is not its topic's matter, and the first topic may be a review.
    """
    firsts = syllabus.first_steps(syllabus.has)
    is_needed_there = syllabus.needs & (syllabus.steps[:, None] == firsts)
    counts = (is_needed_there.sum(axis=0) > 1) & syllabus.is_prerequisite
    new = {
        step: [syllabus.keys[column] for column in np.flatnonzero(counts & (firsts == step))]
        for step in np.unique(syllabus.steps[syllabus.steps < topics])[1:].tolist()
    }
    if len(new) < 3:
        return {}
    limit = max(_SMALLEST_JUMP, 2 * np.median([len(keys) for keys in new.values()]))
    return {step: keys for step, keys in new.items() if len(keys) >= limit}


def duplicates(identities: Indices, among: Mask) -> list[Indices]:
    """The groups of rows that have one identity, the largest first."""
    groups = defaultdict(list)
    for row in np.flatnonzero(among).tolist():
        groups[identities[row]].append(row)
    repeated = [np.array(rows) for rows in groups.values() if len(rows) > 1]
    return sorted(repeated, key=len, reverse=True)


def strangers(graph: sparse.csr_array, bundles: Collection[Rows], close: float) -> Indices:
    """The members that have no bundle-mate among their close neighbours."""
    owners = np.full(graph.shape[0], -1)
    for number, rows in enumerate(bundles):
        owners[list(rows)] = number if len(rows) > 1 else -1
    edges = graph.tocoo()
    is_tie = (owners[edges.row] == owners[edges.col]) & (edges.data >= close)
    return np.setdiff1d(np.flatnonzero(owners >= 0), edges.row[is_tie])


def likely_steps(graph: sparse.csr_array, steps: Indices, topics: int) -> Indices:
    """Return `topics`, with the neighbours' vote filled in for each row that has none."""
    has_topic = np.flatnonzero(steps < topics)
    ballots = sparse.csr_array(
        (np.ones(len(has_topic)), (has_topic, steps[has_topic])), (len(steps), topics + 1)
    )
    # The fourth power lets one close neighbour outvote many distant ones.
    votes = graph[steps == topics].power(4) @ ballots
    likely = np.full(len(steps), topics)
    if votes.nnz:
        likely[steps == topics] = np.where(np.diff(votes.indptr), votes.argmax(axis=1), topics)
    return likely

"""Finding the plans that recur in a course: linked statements, and calls that go together.

A seed is a link between two statements, or a call that no built-in KC names. Its plan is the
patterns that the same programs have, and in the same place.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from recommender.discovery.plan_names import Site, name_of
from recommender.methods.logic import LogicModel
from recommender.model import Document
from recommender.patterns.context import Context
from recommender.patterns.fine import Family
from recommender.patterns.skills import CATCH_ALLS, GROUPS, Skill
from recommender.patterns.table import FAMILIES
from recommender.plans import Plan
from recommender.ranking import Index
from recommender.vectors import Indices, Vector, groups_of, patterns_of

MOST_PLANS = 60
_FEWEST_PROGRAMS = 4
_MOST_SHARE = 0.25
_COPY_FROM = 0.85
_TOGETHER = 0.45  # Jaccard, between the programs that have one pattern and those that have another
_NEAR_LINES = 4
_MOST_PATTERNS = 10
_MOST_SEEDS = 1_500
_SAME_PROGRAMS = 0.5
_BESIDE_THE_POINT = Context.PRINT | Context.DATA | Context.CHECK
_UNNAMED = [GROUPS.index(skill.name) for skill in (Skill.LIBRARY, Skill.OBJECTS)]
_VAGUE = [GROUPS.index(name) for name in (*CATCH_ALLS, "OTHER")]


class _Candidate(NamedTuple):
    worth: float
    columns: Indices  # the seed first
    threshold: float
    holders: frozenset[int]


def discover_plans(
    model: LogicModel, documents: Sequence[Document], logic: Sequence[Vector]
) -> list[Plan]:
    """The course's plans, most telling first.

    Of several that the same programs show, the best is kept.
    """
    if len(rows := _without_copies(logic)) < 2 * _FEWEST_PROGRAMS:
        return []
    course = _Course(model, [documents[row] for row in rows])
    built_in = _holders_by_group([logic[row] for row in rows])
    taken = list[frozenset[int]]()
    plans: dict[str, Plan] = {}
    used = set[int]()
    by_subject = defaultdict[str, frozenset[int]](frozenset)
    for each in sorted(course.candidates(), key=lambda each: -each.worth):
        # A built-in KC names it already if it has both its programs and most of its patterns.
        group, count = Counter(course.groups[each.columns].tolist()).most_common(1)[0]
        is_one_kc = group not in _VAGUE and 2 * count > len(each.columns)
        rivals = [*taken, built_in[group]] if is_one_kc else taken
        is_known = any(_jaccard(each.holders, other) >= _SAME_PROGRAMS for other in rivals)
        if not is_known and 2 * len(used.intersection(each.columns.tolist())) < len(each.columns):
            plan = course.plan_of(each)
            # "Turtle: forward()" and "Turtle: color()" are one KC.
            subject = plan.name.partition(": ")[0]
            if 2 * len(each.holders & by_subject[subject]) < len(each.holders):
                by_subject[subject] |= each.holders
                plans[plan.name] = plan
                taken.append(each.holders)
                used.update(each.columns.tolist())
        if len(plans) >= min(MOST_PLANS, max(3, len(rows) // 6)):
            break
    return list(plans.values())


def _without_copies(logic: Sequence[Vector]) -> list[int]:
    """The rows that are no copies of earlier ones.

    Four drafts of one program are no recurring plan.
    """
    rows = Index(logic).rows
    earlier_copies = sparse.tril(rows @ rows.T > _COPY_FROM, -1)
    return [int(row) for row in np.flatnonzero(earlier_copies.sum(axis=1) == 0)]


def _holders_by_group(logic: Sequence[Vector]) -> dict[int, frozenset[int]]:
    groups = [set(groups_of(vector.ids).tolist()) for vector in logic]
    return {
        group: frozenset(row for row, own in enumerate(groups) if group in own)
        for group in set().union(*groups)
    }


def _jaccard(one: frozenset[int], other: frozenset[int]) -> float:
    return len(one & other) / len(one | other)


class _Course:
    """For each program and telling pattern, the first place at which it has that pattern."""

    def __init__(self, model: LogicModel, documents: Sequence[Document]) -> None:
        self.documents = documents
        found = [self._telling(model, each) for each in documents]
        programs = np.repeat(np.arange(len(found)), [len(rows) for rows in found])

        def column(name: str) -> Indices:
            tables = (getattr(each.patterns, name) for each in documents)
            return np.concatenate([table[rows] for table, rows in zip(tables, found, strict=True)])

        ids = column("ids")
        lines = column("lines").astype(int)
        self.patterns, firsts, columns = np.unique(
            patterns_of(ids.astype(np.uint64)), return_index=True, return_inverse=True
        )
        self.families = column("families")[firsts]
        shape = len(documents), len(self.patterns)
        self.lines = sparse.csc_array((lines, (programs, columns)), shape)
        self.table_rows = sparse.csc_array((np.concatenate(found) + 1, (programs, columns)), shape)
        self.has = (self.lines > 0).astype(np.float32)
        self.frequencies = np.diff(self.has.indptr)
        self.rarity = np.log(len(documents) / self.frequencies)
        groups = groups_of(ids.astype(np.uint64))
        self.groups = groups[firsts]
        self.is_unnamed = np.bincount(columns, np.isin(groups, _UNNAMED)) > self.frequencies / 2
        self.words = Counter(word for each in documents for word in Site.words_about(each))

    @staticmethod
    def _telling(model: LogicModel, document: Document) -> Indices:
        table = document.patterns
        counts = model.count_patterns(document)
        is_telling = table.is_of(Family.LINK, Family.CALL, Family.SUBTREE)
        is_telling &= table.contexts & _BESIDE_THE_POINT.value == 0
        is_telling &= (table.contexts & Context.DRIVER.value == 0) | table.is_of(Family.CALL)
        rows = counts.rows[is_telling[counts.rows]]
        _, firsts = np.unique(patterns_of(table.ids[rows]), return_index=True)
        return rows[firsts]

    def candidates(self) -> Iterator[_Candidate]:
        most = max(2 * _FEWEST_PROGRAMS + 2, _MOST_SHARE * len(self.documents))
        recurs = (self.frequencies >= _FEWEST_PROGRAMS) & (self.frequencies <= most)
        is_call = (self.families == FAMILIES.index(Family.CALL)) & self.is_unnamed
        seeds = np.flatnonzero(recurs & (is_call | (self.families == FAMILIES.index(Family.LINK))))
        seeds = seeds[np.argsort(-self.frequencies[seeds], kind="stable")][:_MOST_SEEDS]
        both = (self.has[:, seeds].T @ self.has).tocsr()
        for at, seed in enumerate(seeds.tolist()):
            stretch = slice(*both.indptr[at : at + 2])
            others, shared = both.indices[stretch], both.data[stretch]
            together = shared / (self.frequencies[seed] + self.frequencies[others] - shared)
            order = np.argsort(-together, kind="stable")
            ranked = others[order][together[order] >= _TOGETHER * (0.6 if is_call[seed] else 1)]
            ranked = ranked[(ranked != seed) & (self.frequencies[ranked] >= _FEWEST_PROGRAMS)]
            if is_call[seed]:
                yield self._of_calls(np.append(seed, ranked[is_call[ranked]])[:_MOST_PATTERNS])
            elif len(near := self._near(seed, ranked[:40])) >= 3:
                linked = self._scored(np.append(seed, near)[:_MOST_PATTERNS], 0.6)
                if len(linked.holders) >= _FEWEST_PROGRAMS:
                    yield linked

    def _of_calls(self, columns: Indices) -> _Candidate:
        """A candidate made of calls.

        Any two of them show it. A library is worth more than a run of statements.
        """
        needed = 1 if len(columns) <= 2 else 2
        candidate = self._scored(columns, needed / len(columns))
        return candidate._replace(worth=candidate.worth * 2)

    def _near(self, seed: int, others: Indices) -> Indices:
        lines = self.lines[:, np.append(seed, others)].toarray()
        lines = lines[lines[:, 0] > 0]
        is_near = (lines[:, 1:] > 0) & (abs(lines[:, 1:] - lines[:, :1]) <= _NEAR_LINES)
        near: Indices = others[is_near.sum(axis=0) >= 0.6 * (lines[:, 1:] > 0).sum(axis=0)]
        return near

    def _scored(self, columns: Indices, threshold: float) -> _Candidate:
        held = self.has[:, columns].sum(axis=1) / len(columns)
        holders = frozenset(np.flatnonzero(held >= threshold - 1e-4).tolist())
        worth = len(holders) ** 0.5 * self.rarity[columns].mean() * len(columns) ** 0.5
        return _Candidate(float(worth), columns, threshold, holders)

    def plan_of(self, candidate: _Candidate) -> Plan:
        columns = candidate.columns
        holders = sorted(candidate.holders)
        places = self.table_rows[:, columns].toarray()[holders]
        sites = [
            Site(
                self.documents[row],
                [self.documents[row].patterns.nodes[at - 1] for at in own if at],
            )
            for row, own in zip(holders, places.tolist(), strict=True)
        ]
        is_of_calls = self.families[columns[0]] == FAMILIES.index(Family.CALL)
        name = name_of(sites, is_of_calls, self.words, len(self.documents))
        patterns = self.patterns[columns].tolist()
        weights = [1 / len(patterns)] * len(patterns)
        return Plan(f"FOUND_{patterns[0]:014X}", name, patterns, weights, candidate.threshold)

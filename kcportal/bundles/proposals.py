"""What the model would bundle, given what instructors have decided already."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from kcportal.accounts.models import User
from kcportal.bundles.actions import Offer, accept
from kcportal.bundles.models import Bundle, members_by_bundle, pairs_kept_apart
from kcportal.bundles.naming import name_for, shared_kcs
from kcportal.common.errors import Refused
from kcportal.recommendations.catalogue import Catalogue
from kcportal.recommendations.entries import Entry
from kcportal.recommendations.neighbours import graph_of
from recommender.bundling import (
    Cluster,
    Clustering,
    Order,
    Rows,
    Shape,
    best_scores,
    natural_cut,
    shape_of_bundles,
    shape_of_course,
)
from recommender.vectors import Floats

_SCORE_OF_A_CHOICE = 0.9  # above what the model gives all but copies


@dataclass(frozen=True)
class Proposal:
    catalogue: Catalogue
    members: list[Entry]  # the loose activities: examples first, and each kind from easy to hard
    bundle_id: int | None  # the one that they would join
    mates: list[Entry]  # its members
    score: float

    @property
    def everyone(self) -> list[Entry]:
        return self.mates + self.members

    @cached_property
    def bundle(self) -> Bundle | None:
        return Bundle.objects.filter(pk=self.bundle_id).first() if self.bundle_id else None

    @property
    def strength(self) -> str:
        return self.catalogue.thresholds.strength_of(self.score)

    @cached_property
    def _kc_keys(self) -> list[str]:
        return shared_kcs(self.catalogue, self.everyone)

    @property
    def kcs(self) -> list[str]:
        """The names of the few KCs that hold it together."""
        return [self.catalogue.kcs.name(key) for key in self._kc_keys[:3]]

    @cached_property
    def name(self) -> str:
        if self.bundle:
            return self.bundle.name
        return name_for(self.catalogue, self.everyone, self._kc_keys)

    @property
    def offer(self) -> Offer:
        return Offer([each.pk for each in self.members], self.name, self.bundle_id)


class Proposer:
    """Proposes bundles. It clusters only around the activities that it is asked about."""

    def __init__(self, catalogue: Catalogue, cut: float | None = None) -> None:
        self.catalogue = catalogue
        chosen, unfitting = self._choices()
        self._graph = graph_of(catalogue).maximum(chosen) if chosen.nnz else graph_of(catalogue)
        self._best_scores = np.maximum(catalogue.derived(_best_scores), best_scores(chosen))
        self.cut = cut or catalogue.derived(_natural_cut)
        self.members = members_by_bundle(catalogue.course)
        self.bundle_of: dict[int, int] = {}  # by row
        curated: dict[int, Rows] = defaultdict(tuple)
        for bundle, pks in self.members.items():
            for row in self._rows(pks):
                self.bundle_of[row] = bundle
                curated[bundle] += (row,)
        self._curated = list(curated.values())
        learned = shape_of_bundles(self._curated, catalogue.is_example)
        self.shape = learned or catalogue.derived(_shape_of_course)
        pairs = map(self._rows, [*pairs_kept_apart(catalogue.course), *unfitting])
        self._apart = [(pair[0], pair[1]) for pair in pairs if len(pair) == 2]
        steps = catalogue.syllabus.steps
        ready_at = catalogue.syllabus.ready_at
        if self.shape.has_both_kinds:  # an example is no help to a challenge that came before it
            ready_at = np.where(catalogue.is_example, steps, ready_at)
        self._order = Order(steps, ready_at)
        self._clustering = self.clustering(self.cut)

    def _choices(self) -> tuple[sparse.csr_array, list[tuple[int, int]]]:
        """Edges between challenges and their chosen help, and the pairs where none fitted.

        Help from another topic gets no edge, since a bundle would move the challenge there.
        """
        catalogue = self.catalogue
        choices = catalogue.course.choices.final()
        at_home = choices.filter(example__isnull=False).values_list(
            "challenge", "example", "challenge__topic", "example__topic"
        )
        pairs = (self._rows(pks) for *pks, topic, other in at_home if topic == other)
        edges = np.array([pair for pair in pairs if len(pair) == 2], np.int32).reshape(-1, 2)
        size = len(catalogue.entries)
        scores = np.full(len(edges), _SCORE_OF_A_CHOICE, np.float32)
        chosen = sparse.csr_array((scores, tuple(edges.T)), (size, size))

        gaps = list(choices.filter(example=None).values_list("challenge", "passed_over"))
        pk_of = {entry.key: entry.pk for entry in catalogue.entries} if gaps else {}
        unfitting = [(pk, pk_of[key]) for pk, keys in gaps for key in keys if key in pk_of]
        return chosen + chosen.T, unfitting

    def _rows(self, pks: Iterable[int]) -> list[int]:
        row_of = self.catalogue.row_of
        return [row_of[pk] for pk in pks if pk in row_of]

    def clustering(self, cut: float, *, in_order: bool = True, apart: bool = True) -> Clustering:
        return Clustering(
            self._graph,
            self.catalogue.is_example,
            cut,
            self.shape,
            self._order if in_order else None,
            self._curated,
            self._apart if apart else (),
        )

    def loose_rows(self, reaching: float = 0) -> list[int]:
        """The rows in no bundle, in teaching order, whose best match scores at least `reaching`."""
        is_wanted = self._best_scores >= reaching
        is_wanted[list(self.bundle_of)] = False
        rows = np.flatnonzero(is_wanted)
        ordered: list[int] = rows[np.argsort(self._order.steps[rows], kind="stable")].tolist()
        return ordered

    def led_by(self, pks: Iterable[int]) -> Iterator[Proposal]:
        """The proposals whose first member is one of these activities."""
        for row in self._rows(pks):
            proposal = self._proposal(self._clustering.cluster_of(row))
            if proposal and proposal.members[0] is self.catalogue.entries[row]:
                yield proposal

    def in_teaching_order(self, after: int | None = None) -> Iterator[Proposal]:
        """The proposals by topic, from the start or from after one activity."""
        rows = self.loose_rows(self.cut)
        steps = self._order.steps
        if (start := self.catalogue.row_of.get(after or 0)) is not None:
            rows = [row for row in rows if (steps[row], row) > (steps[start], start)]
        return self.led_by(self.catalogue.pks[rows].tolist())

    def holding(self, pk: int) -> Proposal | None:
        clusters = map(self._clustering.cluster_of, self._rows([pk]))
        return next(map(self._proposal, clusters), None)

    def strong(self) -> Iterator[Proposal]:
        rows = self.loose_rows(self.catalogue.thresholds.strong_from - 0.005)
        proposals = filter(None, map(self._proposal, self._clustering.clusters(rows)))
        return (proposal for proposal in proposals if proposal.strength == "strong")

    def propose(self) -> list[Proposal]:
        """Every proposal, strongest first."""
        return sorted(self.in_teaching_order(), key=lambda proposal: -proposal.score)

    def why_none(self) -> str:
        """A sentence on why there is no proposal, or nothing if there is one."""
        close = self.loose_rows(self.cut)

        def would_propose(clustering: Clustering) -> bool:
            return any(map(self._proposal, clustering.clusters(close)))

        if would_propose(self._clustering):
            return ""
        if not self.loose_rows():
            return "Every activity is in a bundle."
        if not close:
            return "No activity outside the bundles is close enough to another."
        if self._apart and would_propose(self.clustering(self.cut, apart=False)):
            return "The activities that are close to one another were rejected or blocked together."
        if would_propose(self.clustering(self.cut, in_order=False)):
            return "What is close enough would give students a challenge before its KCs are taught."
        return (
            "What is close enough does not fit this course's bundles: it is all of one kind, "
            "or its bundle is full."
        )

    def _proposal(self, cluster: Cluster) -> Proposal | None:
        if not (cluster.parts and self._is_complete(cluster)):
            return None
        entries = self.catalogue.entries
        placed = [row for row in cluster.rows if row in self.bundle_of]
        fitting = set(cluster.rows) - set(placed) - self._clustering.strays(cluster)
        if not (loose := sorted(fitting, key=self._difficulty)) or len(loose + placed) < 2:
            return None
        return Proposal(
            self.catalogue,
            [entries[row] for row in loose],
            self.bundle_of[placed[0]] if placed else None,
            [entries[row] for row in placed],
            cluster.similarity,
        )

    def _is_complete(self, cluster: Cluster) -> bool:
        """Whether a cluster has the kinds of activity that a bundle needs.

        Where bundles have both kinds, only very like challenges do without an example.
        """
        if cluster.is_curated or not self.shape.has_both_kinds:
            return True
        if cluster.examples:
            return cluster.examples < len(cluster.rows)
        is_strong = self.catalogue.thresholds.strength_of(cluster.similarity) == "strong"
        return is_strong and bool(self.catalogue.is_solved[list(cluster.rows)].all())

    def _difficulty(self, row: int) -> tuple[object, ...]:
        """A sort key from easy to hard.

        Challenges without a solution cannot be measured, and follow in their author's order.
        """
        catalogue = self.catalogue
        is_solved = self.catalogue.is_solved[row]
        size = catalogue.pattern_counts[row] if is_solved else np.inf
        return not catalogue.is_example[row], size, row


def all_proposals(catalogue: Catalogue, cut: float | None) -> list[Proposal]:
    """Every proposal, strongest first.

    They are kept until the next step of curation, for whoever reads them page by page.
    """
    state = cut, catalogue.course.changes.values_list("pk", "made_at").first()
    kept = catalogue.derived(_latest_proposals)
    if (proposals := kept.get(state)) is None:
        proposals = Proposer(catalogue, cut).propose()
        kept.clear()
        kept[state] = proposals
    return proposals


def _latest_proposals(catalogue: Catalogue) -> dict[object, list[Proposal]]:
    return {}


def accept_strong(proposer: Proposer, user: User, edited: Sequence[Offer] = ()) -> list[Bundle]:
    """Accept every strong proposal of the course.

    In the whole course. `edited` stand in for those that the person has before them.
    """
    seen = {pk for offer in edited for pk in (*offer.activities, *offer.left_out)}
    unseen = (each for each in proposer.strong() if seen.isdisjoint(m.pk for m in each.members))
    offers = [offer for offer in edited if offer.activities] + [each.offer for each in unseen]
    if not offers:
        raise Refused("There is no strong proposal to accept.")
    return accept(proposer.catalogue.course, user, offers)


def _natural_cut(catalogue: Catalogue) -> float:
    return natural_cut(graph_of(catalogue))


def _best_scores(catalogue: Catalogue) -> Floats:
    return best_scores(graph_of(catalogue))


def _shape_of_course(catalogue: Catalogue) -> Shape:
    return shape_of_course(graph_of(catalogue), catalogue.is_example)

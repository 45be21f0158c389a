"""Each activity's nearest activities in its own language, as a sparse graph over a catalogue."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import safetensors.numpy
from scipy import sparse

from kcportal.courses.models import Activity
from kcportal.recommendations.catalogue import Catalogue
from kcportal.recommendations.models import StoredNeighbours
from kcportal.recommendations.scoring import scores_for, stored_field
from recommender.ranking import NEIGHBOURS, best
from recommender.vectors import Indices, locate

# With more activities than this changed since training, building the graph anew is quicker.
_MAX_PATCHED = 300


class _Snapshot(NamedTuple):
    """A graph, and the revision of an activity that each of its rows stands for."""

    graph: sparse.csr_array
    pks: Indices
    revisions: Indices


def graph_of(catalogue: Catalogue) -> sparse.csr_array:
    return catalogue.derived(_graph)


def dump_graph(activities: Sequence[Activity], graph: sparse.csr_array) -> bytes:
    edges = sparse.triu(graph).tocoo()
    revisions = np.array([(activity.pk, activity.revision) for activity in activities])
    arrays = {
        "revisions": revisions,
        "left": edges.row.astype(np.int32),
        "right": edges.col.astype(np.int32),
        "scores": edges.data.astype(np.float32),
    }
    return safetensors.numpy.save(arrays)


def _graph(catalogue: Catalogue) -> sparse.csr_array:
    graph = _patched(catalogue, catalogue.inherited.get("graph") or _stored(catalogue))
    catalogue.inherited["graph"] = _Snapshot(graph, catalogue.pks, catalogue.revisions)
    return graph


def _stored(catalogue: Catalogue) -> _Snapshot:
    """The graph as of training, scored again without the KCs that are ignored."""
    tensors = StoredNeighbours.objects.get(version=catalogue.version).tensors
    stored = safetensors.numpy.load(bytes(tensors))
    pks, revisions = stored["revisions"].T
    left = stored["left"]
    right = stored["right"]
    scores = stored["scores"]
    if catalogue.kcs.ignored and catalogue.entries:
        # Any row will do for a deleted activity, whose edges `_patched` drops.
        rows = np.array([catalogue.row_of.get(pk, 0) for pk in pks.tolist()])
        pairs = stored_field(catalogue, catalogue.entries).pairs(rows[left], rows[right])
        scores = pairs.scores(catalogue.model.weights)
    upper = sparse.csr_array((scores, (left, right)), (len(pks), len(pks)), np.float32)
    return _Snapshot(upper + upper.T, pks, revisions)


def _patched(catalogue: Catalogue, old: _Snapshot) -> sparse.csr_array:
    """The old edges between unchanged activities, and fresh ones for the others."""
    size = len(catalogue.entries)
    rows, is_listed = locate(catalogue.pks, old.pks)
    is_current = catalogue.revisions[rows] == old.revisions[is_listed]
    rows, old_rows = rows[is_current], np.flatnonzero(is_listed)[is_current]
    if len(rows) == len(old.pks) == size:
        return old.graph
    changed = np.setdiff1d(np.arange(size), rows, assume_unique=True).tolist()
    if len(changed) > _MAX_PATCHED:
        field = stored_field(catalogue, catalogue.entries)
        return field.graph(catalogue.languages.tolist(), catalogue.model.weights)
    ones = np.ones(len(rows), np.float32)
    renumber = sparse.csr_array(
        (ones, (rows.astype(np.int32), old_rows.astype(np.int32))), (size, len(old.pks))
    )
    fresh = _edges_of(catalogue, changed)
    return renumber @ old.graph @ renumber.T + fresh.maximum(fresh.T)


def _edges_of(catalogue: Catalogue, rows: list[int]) -> sparse.csr_array:
    size = len(catalogue.entries)
    edges = [np.zeros((3, 0))]
    for row in rows:
        others = catalogue.languages == catalogue.languages[row]
        scores = scores_for(catalogue, catalogue.entries[row], others)
        near = best(scores, others, NEIGHBOURS)
        edges.append(np.array([[row] * len(near), near, scores[near]]))
    left, right, scores = np.hstack(edges)
    places = left.astype(np.int32), right.astype(np.int32)
    return sparse.csr_array((scores, places), (size, size), np.float32)

"""How much of each activity each KC makes up, for a whole course."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

import numpy as np
from cachetools import LRUCache

from kcportal.courses.models import Activity
from kcportal.recommendations.vectors import BATCH
from recommender.kcs.outline import Outline
from recommender.kcs.rules import Rule
from recommender.kcs.tagging import NOTABLE_SHARE, tags_of
from recommender.kcs.vocabulary import LIBRARY
from recommender.model import Document
from recommender.syntax import parse
from recommender.vectors import Floats, Mask

if TYPE_CHECKING:
    from kcportal.recommendations.catalogue import Catalogue

Columns = Mapping[str, Floats]  # by a KC's key, with a row for each entry

_SHARE_OF_AN_OWN_KC = 4 * NOTABLE_SHARE
# Whatever fills a rule's holes, these KCs stay.
_SURE_SIGNS = set(
    "LOOP WHILE_LOOP NESTED_LOOP DECISION COMPARISON OUTPUT INPUT LENGTH SLICE MEMBERSHIP MATH "
    "SPLIT SORT AGGREGATE RANDOM FILES".split()
)
_known: LRUCache[tuple[str, str, str], bool] = LRUCache(500_000)  # by rule, program and language
_lock = threading.Lock()


def shown_shares(catalogue: Catalogue, stored: Columns) -> dict[str, Floats]:
    """The stored shares with the course's own KCs, corrections, merges and ignored KCs."""
    tagger = catalogue.tagger
    # What only one program imports is most likely a file of its own.
    columns = {
        k: c for k, c in stored.items() if not k.startswith(LIBRARY) or np.count_nonzero(c) > 1
    }
    for key, rules in tagger.own_rules.items():
        columns[key] = matching(catalogue, rules, stored) * np.float32(_SHARE_OF_AN_OWN_KC)
    for pk in tagger.said.keys() & catalogue.row_of.keys() if tagger.said else ():
        row = catalogue.row_of[pk]
        for key, example in tagger.said[pk].items():
            column = columns[key] = columns.get(
                key, np.zeros(len(catalogue.pks), np.float32)
            ).copy()
            column[row] = max(column[row], _SHARE_OF_AN_OWN_KC) if example.lines else 0
    shown: dict[str, Floats] = {}
    for key in columns.keys() - tagger.book.ignored:
        head = tagger.book.head(key)
        shown[head] = np.maximum(shown[head], columns[key]) if head in shown else columns[key]
    return dict(sorted(shown.items()))


def matching(catalogue: Catalogue, rules: Iterable[Rule], stored: Columns) -> Mask:
    """The entries that one of these rules finds. Each program is searched once in a process."""
    found = np.zeros(len(catalogue.pks), bool)
    for rule in rules:
        rows = np.flatnonzero(_may_match(rule, stored, catalogue.is_solved) & ~found).tolist()
        for start in range(0, len(rows), BATCH):
            batch = rows[start : start + BATCH]
            found[batch] = _search(catalogue, rule, batch)
    return found


def _may_match(rule: Rule, stored: Columns, is_solved: Mask) -> Mask:
    """The entries that show the simple KCs which the rule itself does, read as a program."""
    mask = is_solved.copy()
    for key in tags_of(parse(rule.text, "python")).keys() & _SURE_SIGNS:
        mask &= stored[key] > 0 if key in stored else False
    return mask


def _search(catalogue: Catalogue, rule: Rule, rows: list[int]) -> list[bool]:
    entries = (catalogue.entries[row] for row in rows)
    keys = {each.pk: (rule.text, each.fingerprint, each.language) for each in entries}
    with _lock:
        results = {pk: _known[key] for pk, key in keys.items() if key in _known}
    unknown = Activity.objects.filter(pk__in=keys.keys() - results.keys())
    for pk, code, language in unknown.values_list("pk", "code", "language"):
        results[pk] = bool(rule.occurrences(Outline(Document(code, language).tree)))
        with _lock:
            _known[keys[pk]] = results[pk]
    return [results.get(pk, False) for pk in keys]

"""Two programs, the KCs that they share, and the rails that show them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import NamedTuple

from kcportal.courses.models import Activity
from kcportal.recommendations.catalogue import Catalogue
from kcportal.recommendations.models import Decision
from kcportal.recommendations.ranking import Match, comes_later
from kcportal.recommendations.standings import Standing
from recommender.explanation import (
    NOTABLE_SHARE,
    Rail,
    explain,
    expressions,
    heart_of,
    joined,
    rails,
    shared_calls,
)
from recommender.model import Encoding
from recommender.patterns.skills import ALGORITHMS, CATCH_ALLS, MECHANICS, NAMED_SKILLS, PARTS
from recommender.statistics import rounded_together
from recommender.vectors import patterns_of

LETTERS = "ABCD"
# A KC that tells less than this share of what the first tells is listed, and gets no rail.
_WORTH_A_RAIL = 0.15
_WORTH_OF_A_PLAN = 2
_FAMILIAR_SHARE = 0.7
_WORTH_OF_MECHANICS = 0.6
PATTERNS_OF_A_STRONG_MATCH = 20


@dataclass
class Share:
    """What one KC, or one kind of other evidence, adds to a score."""

    key: str
    name: str
    is_kc: bool
    amount: float = 0
    shown: float = 0  # the amount in hundredths, rounded so that all add up to the score as shown
    patterns: int = 0
    letter: str = ""
    calls: list[str] = field(default_factory=list)  # that both make, where the KC names none
    left: Rail = field(default_factory=dict)
    right: Rail = field(default_factory=dict)

    @property
    def title(self) -> str:
        calls = ", ".join(f"{name[:25]}()" for name in self.calls[:3])
        return f"{self.name}: {calls}" if calls else self.name

    @property
    def is_catch_all(self) -> bool:
        return self.key in CATCH_ALLS and not self.calls

    @property
    def telling(self) -> float:
        """Its amount, weighted for ordering.

        An algorithm or a course's own plan says more than the loop that it is made of.
        """
        if self.key in ALGORITHMS or self.key not in NAMED_SKILLS:
            return self.amount * _WORTH_OF_A_PLAN
        is_mechanics = self.key in MECHANICS or self.is_catch_all
        return self.amount * (_WORTH_OF_MECHANICS if is_mechanics else 1)


class Side(NamedTuple):
    """How one of the two programs is shown."""

    rails: list[tuple[str, Rail]]
    expressions: dict[int, list[tuple[str, str]]]  # by line: a letter, and the text that it marks
    heart: range | None  # what stays open when the rest is folded


@dataclass(frozen=True)
class Comparison:
    catalogue: Catalogue
    left: Activity
    right: Activity
    encodings: tuple[Encoding, Encoding]
    shares: list[Share]  # largest first
    decision: Decision | None
    standing: Standing | None = None  # in the list that it is a part of

    @property
    def score(self) -> float:
        return sum(share.amount for share in self.shares)

    @property
    def is_by_statement(self) -> bool:
        return not (self.left.code and self.right.code)

    @property
    def comes_later(self) -> bool:
        return comes_later(self.catalogue, self.right, self.left)

    @property
    def strength(self) -> str:
        """Weak, fair or strong.

        Strong needs substance: two short fragments may be alike without teaching the same.
        """
        strength = self.catalogue.thresholds.strength_of(self.score)
        patterns = sum(share.patterns for share in self.shares if share.is_kc)
        lacks_substance = patterns < PATTERNS_OF_A_STRONG_MATCH or self.is_by_statement
        return "fair" if strength == "strong" and lacks_substance else strength

    @property
    def needs(self) -> list[str]:
        """The names of the KCs that matter in the right program, and that the left one lacks."""
        if self.is_by_statement:
            return []
        shown, shares = map(self.catalogue.skill_shares, (self.left, self.right))
        parts = {part for key in shown for part in PARTS.get(key, ())}
        missing = sorted(shares.keys() - shown.keys() - parts - CATCH_ALLS)
        missing.sort(key=lambda key: -shares[key])
        needed = (key for key in missing if shares[key] >= NOTABLE_SHARE and self._is_new(key))
        return [self.catalogue.skills.name(key) for key in needed]

    def _is_new(self, key: str) -> bool:
        """Whether the left program lacks this KC's code.

        The left program may have the very same code, as a part of another KC.
        """
        left, right = (encoding.vector for encoding in self.encodings)
        own = right.only(self.catalogue.labeller.groups_shown_as(key))
        familiar = own * (left.by_pattern.at(patterns_of(own.ids)) > 0)
        return not len(own.ids) or familiar.length < _FAMILIAR_SHARE * own.length

    @property
    def leading(self) -> list[Share]:
        return sorted((s for s in self.shares if s.letter), key=lambda share: share.letter)

    @property
    def unnamed(self) -> list[Share]:
        """Other evidence, and patterns that the two use for different ends."""
        return [share for share in self.shares if not share.is_kc and share.shown]

    @property
    def minor(self) -> list[Share]:
        return [s for s in self.shares if not s.letter and s.is_kc and s.shown]

    @property
    def minor_amount(self) -> float:
        return sum(share.shown for share in self.minor)

    @property
    def left_side(self) -> Side:
        return self._side(self.encodings[0], [share.left for share in self.leading])

    @property
    def right_side(self) -> Side:
        return self._side(self.encodings[1], [share.right for share in self.leading])

    def _side(self, encoding: Encoding, own_rails: list[Rail]) -> Side:
        pairs = list(zip(self.leading, own_rails, strict=True))
        side = Side([], {}, heart_of(encoding, [(share.telling, rail) for share, rail in pairs]))
        for share, rail in pairs:
            side.rails.append((share.letter, rail))
            texts = expressions(encoding, self.catalogue.labeller.groups_shown_as(share.key))
            for line in rail.keys() & texts.keys():
                marked = side.expressions.setdefault(line, [])
                marked += [(share.letter, text) for text in sorted(texts[line])]
        return side


def compare(
    catalogue: Catalogue,
    left: Activity,
    right: Activity,
    encoded: Encoding | None = None,
    focus: str = "",
) -> Comparison:
    """Split the score of two programs by KC.

    `encoded` spares encoding `left` again for each of its matches. The KC in `focus` leads.
    """
    encodings = (encoded or catalogue.encode(left), catalogue.encode(right))
    book = catalogue.skills
    by_key: dict[str, Share] = {}
    for part in explain(catalogue.labeller.groups, *encodings):
        key = book.head(part.group)
        share = by_key.setdefault(key, Share(key, book.name(key), key in book.keys))
        share.amount += part.amount
        share.patterns += part.patterns
        if key in ("LIBRARY", "OBJECTS"):
            share.calls += shared_calls(*encodings, catalogue.labeller.groups.index(part.group))
        share.left, share.right = map(joined, (share.left, share.right), part.rails)
    shares = sorted(by_key.values(), key=lambda share: -share.amount)
    for share, shown in zip(shares, rounded_together([s.amount for s in shares]), strict=True):
        share.shown = shown
    leading = [share for share in shares if share.key == focus]
    leading += [share for share in most_telling(shares) if share.key != focus and share.shown]
    for letter, share in zip(LETTERS, leading, strict=False):
        share.letter = letter
    decision = catalogue.decision_on(left.pk, right.pk)
    return Comparison(catalogue, left, right, encodings, shares, decision)


def most_telling(shares: Iterable[Share]) -> list[Share]:
    """The KCs that deserve a rail, in order.

    Catch-alls follow the others, and so lead only where two programs share nothing else.
    """
    kcs = sorted((share for share in shares if share.is_kc), key=lambda share: -share.telling)
    worthwhile = [share for share in kcs if share.telling >= _WORTH_A_RAIL * kcs[0].telling]
    return sorted(worthwhile, key=lambda share: share.is_catch_all)


def compare_all(
    catalogue: Catalogue, left: Activity, matches: Sequence[Match], focus: str = ""
) -> list[Comparison]:
    found = catalogue.course.activities.select_related("topic").in_bulk(
        [m.entry.pk for m in matches]
    )
    encoded = catalogue.encode(left)
    return [
        replace(compare(catalogue, left, found[m.entry.pk], encoded, focus), standing=m.standing)
        for m in matches
        if m.entry.pk in found
    ]


def legend_of(catalogue: Catalogue, members: Sequence[Activity]) -> dict[str, str]:
    """For students: the keys and names of the KCs that the first member shares with the others.

    Each pair's strongest comes before any pair's second.
    """
    if not members:
        return {}
    encoded = catalogue.encode(members[0])
    pairs = [compare(catalogue, members[0], other, encoded) for other in members[1:10] or members]
    shares = sorted((share for pair in pairs for share in pair.leading), key=lambda s: s.letter)
    return {s.key: s.name for s in shares if catalogue.skills.is_for_students(s.key)}


def skill_rail(catalogue: Catalogue, activity: Activity, key: str) -> Rail:
    """Where one program shows a KC."""
    return skill_rails(catalogue, activity, [key])[0]


def skill_rails(catalogue: Catalogue, activity: Activity, keys: Iterable[str]) -> list[Rail]:
    found = rails(catalogue.encode(activity))
    groups = map(catalogue.labeller.groups_shown_as, keys)
    return [reduce(joined, (found.get(group, {}) for group in own), Rail()) for own in groups]

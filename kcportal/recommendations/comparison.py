"""Two programs, the KCs that they share, and the rails that show them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from kcportal.courses.models import Activity
from kcportal.recommendations.catalogue import Catalogue
from kcportal.recommendations.models import Decision, SecondOpinion
from kcportal.recommendations.programs import Tagged
from kcportal.recommendations.ranking import Match, comes_later
from kcportal.recommendations.scoring import seat_of
from kcportal.recommendations.standings import Standing
from recommender.explanation import (
    Rail,
    heart_of,
    rail_on,
    shared_weight,
    split_by_kc,
    split_by_signal,
)
from recommender.kcs.point import Occasion, ranked_points, worth_a_rail
from recommender.kcs.tagging import NOTABLE_SHARE, all_lines, shares_of, telling_first
from recommender.kcs.vocabulary import Level, ancestors_of, kc_of, prerequisites
from recommender.second_stage import Lineup
from recommender.statistics import rounded_together
from recommender.vectors import Floats

LETTERS = "ABC"
_LINES_AROUND = 2
_LINES_OF_A_GLIMPSE = 8, 16  # the fewest and the most


@dataclass
class Share:
    """What one KC, or one kind of other evidence, adds to a score."""

    key: str
    name: str
    is_kc: bool
    amount: float = 0
    shown: float = 0  # the amount in hundredths, rounded so that all add up to the score as shown
    letter: str = ""
    left: Rail = field(default_factory=dict)
    right: Rail = field(default_factory=dict)


class Side(NamedTuple):
    """How one of the two programs is shown."""

    rails: list[tuple[str, Rail]]
    heart: range | None  # what stays open when the rest is folded


@dataclass(frozen=True)
class Comparison:
    catalogue: Catalogue
    left: Activity
    right: Activity
    programs: tuple[Tagged, Tagged]
    shares: list[Share]  # largest first
    decision: Decision | None
    standing: Standing | None = None  # in the list that it is a part of

    @property
    def score(self) -> float:
        return sum(share.amount for share in self.shares)

    @property
    def is_by_statement(self) -> bool:
        return not (self.left.has_code and self.right.has_code)

    @property
    def comes_later(self) -> bool:
        return comes_later(self.catalogue, self.right, self.left)

    @property
    def strength(self) -> str:
        return self.catalogue.thresholds.strength_of(self.score)

    @property
    def chance(self) -> float | None:
        return self.catalogue.model.chance_of(self.score)

    @property
    def reason(self) -> str:
        """Why a language model chose this match, if it did."""
        if self.standing is not Standing.SUGGESTED:
            return ""
        pair = [self.left.pk, self.right.pk]
        opinions = SecondOpinion.objects.filter(challenge__in=pair, example__in=pair)
        return opinions.values_list("reason", flat=True).first() or ""

    @property
    def idea(self) -> str:
        """What the example shows, in a sentence for students."""
        does = _what_it_does(self.leading[0]) if self.leading else ""
        return f"It shows how to {does}" if does else ""

    @property
    def ideas(self) -> dict[str, str]:
        """The keys and names of all that the right program could be said to show."""
        kcs = self.catalogue.kcs
        keys = sorted(filter(kcs.is_named, self.programs[1].tags), key=telling_first)
        return {key: kcs.name(key) for key in keys}

    @property
    def point(self) -> str:
        """One sentence that says why they match. Without code on both sides, nothing is shared."""
        if not self.leading:
            return "" if self.left.has_code or self.right.has_code else "Neither has code yet."
        lead = self.leading[0]
        does = _what_it_does(lead)
        if not self.is_by_statement:
            return f"Both {does}" if does else f"Both show “{lead.name}”."
        shown = self.right if self.right.has_code else self.left
        return f"“{shown}” shows how to {does}" if does else f"“{shown}” shows “{lead.name}”."

    @property
    def needs(self) -> list[str]:
        """The constructs and plans that matter in the right program, and that the left lacks."""
        if self.is_by_statement:
            return []
        left, right = (program.tags for program in self.programs)
        shares = shares_of(right)
        missing = {key for key in right.keys() - left.keys() if shares[key] >= NOTABLE_SHARE}
        missing = {k for k in missing if k in prerequisites() or kc_of(k).level is Level.PLAN}
        missing -= {ancestor for key in missing for ancestor in ancestors_of(key)}
        return [self.catalogue.kcs.name(key) for key in sorted(missing, key=telling_first)]

    @property
    def leading(self) -> list[Share]:
        return sorted((s for s in self.shares if s.letter), key=lambda share: share.letter)

    @property
    def terms(self) -> list[Share]:
        return [share for share in self.shares if share.shown]

    @property
    def left_side(self) -> Side:
        return _side(self.programs[0], [(share.letter, share.left) for share in self.leading])

    @property
    def glimpse(self) -> Side:
        """The right program for a list: its leading rail, and the lines around that."""
        rails = [(share.letter, share.right) for share in self.leading[:1] if share.right]
        lines = sorted(rails[0][1]) if rails else [1]
        first = max(1, lines[0] - _LINES_AROUND)
        length = np.clip(lines[-1] + _LINES_AROUND + 1 - first, *_LINES_OF_A_GLIMPSE)
        return Side(rails, range(first, first + length))

    @property
    def right_side(self) -> Side:
        return _side(self.programs[1], [(share.letter, share.right) for share in self.leading])


def _what_it_does(share: Share) -> str:
    """The KC's sentence, from its verb on. One that an instructor has renamed has none."""
    kc = kc_of(share.key)
    sentence = kc.sentence if share.name == kc.name else ""
    return sentence[:1].lower() + sentence[1:]


def _side(program: Tagged, rails: list[tuple[str, Rail]]) -> Side:
    return Side(rails, heart_of(program.encoding, rails[0][1]) if rails else None)


def compare(catalogue: Catalogue, left: Activity, right: Activity) -> Comparison:
    return compare_each(catalogue, left, [right])[0]


def compare_each(
    catalogue: Catalogue, left: Activity, rights: Sequence[Activity], focus: str = ""
) -> list[Comparison]:
    everyone = [left, *rights]
    ours, *others = programs = [catalogue.tagged(each) for each in everyone]
    seats = [seat_of(each, catalogue.steps) for each in everyone]
    lineup = Lineup([program.cues for program in programs], seats)
    # With a likeness of 1, that signal's amount is its weight.
    pairs = lineup.pairs_with_the_first(likeness=np.ones(len(rights)))
    amounts = pairs.amounts(catalogue.model.weights)
    return [
        _comparison(catalogue, left, right, (ours, theirs), by_signal, focus)
        for right, theirs, by_signal in zip(rights, others, amounts, strict=True)
    ]


def _comparison(
    catalogue: Catalogue,
    left: Activity,
    right: Activity,
    programs: tuple[Tagged, Tagged],
    by_signal: Floats,
    focus: str,
) -> Comparison:
    """Find the point of a match, and split its score by KC. The KC in `focus` leads."""
    ours, theirs = programs
    steps = {catalogue.steps.get(each.topic_id, -1) for each in (left, right)}
    occasions = _occasion(catalogue, ours, theirs, steps), _occasion(catalogue, theirs, ours, steps)
    shared = ours.tags.keys() & theirs.tags.keys()
    on_offer = shared if left.has_code and right.has_code else {*ours.tags, *theirs.tags}
    among = set(filter(catalogue.kcs.is_named, on_offer | (theirs.tags.keys() & {focus})))
    ranked = [
        ranked_points(p.stretches, o, among) for p, o in zip((ours, theirs), occasions, strict=True)
    ]
    leading = [point.key for point in worth_a_rail(ranked[1] or ranked[0])]
    leading = list(dict.fromkeys([focus, *leading] if focus in among else leading))[: len(LETTERS)]

    best = [{point.key: point.lines for _, point in side} for side in ranked]
    lines = {key: (best[0].get(key, []), best[1].get(key, [])) for key in leading}
    for key in sorted(shared - lines.keys(), key=telling_first):
        lines[key] = all_lines(ours.tags[key]), all_lines(theirs.tags[key])
    likeness = split_by_kc(ours.encoding, theirs.encoding, lines)
    amounts = dict.fromkeys(leading, 0.0) | split_by_signal(by_signal, likeness)
    shares = []
    keys = sorted(amounts, key=lambda key: -amounts[key])
    for key, shown in zip(keys, rounded_together([amounts[key] for key in keys]), strict=True):
        share = Share(key, catalogue.kcs.name(key), key in lines, amounts[key], shown)
        share.letter = LETTERS[leading.index(key)] if key in leading else ""
        sides = zip(lines.get(key, ([], [])), occasions, strict=True)
        share.left, share.right = (rail_on(own, each.shared_weight) for own, each in sides)
        shares.append(share)
    decision = catalogue.decision_on(left.pk, right.pk)
    return Comparison(catalogue, left, right, (ours, theirs), shares, decision)


def _occasion(catalogue: Catalogue, shown: Tagged, other: Tagged, steps: set[int]) -> Occasion:
    syllabus = catalogue.syllabus
    return Occasion(
        shared_weight(shown.encoding, other.encoding),
        other.document.text,
        other.document.stems,
        other.tags.keys(),
        syllabus.rarity,
        {key for step in steps for key in syllabus.new_at.get(step, ())},
    )


def compare_all(
    catalogue: Catalogue, left: Activity, matches: Sequence[Match], focus: str = ""
) -> list[Comparison]:
    found = catalogue.course.activities.select_related("topic").in_bulk(
        [m.entry.pk for m in matches]
    )
    matches = [match for match in matches if match.entry.pk in found]
    comparisons = compare_each(catalogue, left, [found[m.entry.pk] for m in matches], focus)
    return [
        replace(comparison, standing=match.standing)
        for comparison, match in zip(comparisons, matches, strict=True)
    ]


def legend_of(catalogue: Catalogue, members: Sequence[Activity]) -> dict[str, str]:
    """Return the keys and names of the KCs that the first member shares with the others.

    Each pair's strongest comes before any pair's second.
    """
    if not members:
        return {}
    pairs = [compare(catalogue, other, members[0]) for other in members[1:10] or members]
    shares = sorted((share for pair in pairs for share in pair.leading), key=lambda s: s.letter)
    return {share.key: share.name for share in shares}


def kc_rail(catalogue: Catalogue, activity: Activity, key: str) -> Rail:
    """Where one program shows a KC."""
    return kc_rails(catalogue, activity, [key])[0]


def kc_rails(catalogue: Catalogue, activity: Activity, keys: Iterable[str]) -> list[Rail]:
    tags = catalogue.tagged(activity).tags
    return [rail_on(all_lines(tags.get(key, [])), {}) for key in keys]

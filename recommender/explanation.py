"""Why two programs match: the score split exactly by KC, and the lines behind each part."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from recommender.model import Encoding
from recommender.patterns.skills import Skill
from recommender.syntax.tree import Call, Compound, Function
from recommender.vectors import group_of, groups_of, patterns_of

Rail = dict[int, float]  # line -> attention, where 1 is the most that a line of the program gets

# A line with less than this share of the attention of a KC's best line only brushes that KC.
_FAINTEST = 0.15
# A KC that makes up less of a program than this is incidental to it.
NOTABLE_SHARE = 0.05
_LONG_PROGRAM = 30  # lines


@dataclass(frozen=True)
class Contribution:
    group: str
    amount: float
    patterns: int
    rails: tuple[Rail, Rail]


def explain(groups: Sequence[str], left: Encoding, right: Encoding) -> list[Contribution]:
    """Split two programs' score by KC, largest first. The amounts add up to the dot product."""
    a = left.vector
    b = right.vector
    # The dimensions that both have: the same pattern, used in the same KC.
    both = (a * b.at(a.ids)).without_zeros()
    patterns = patterns_of(both.ids)
    owners = groups_of(both.ids)
    # A pattern's term in the score, divided among those KCs by how much both use it in each.
    terms = a.by_pattern.at(patterns) * b.by_pattern.at(patterns)
    parts = terms * both.weights / both.by_pattern.at(patterns)
    amounts = np.bincount(owners, parts, len(groups)).astype(float)
    # What both have but use for different ends belongs to no KC.
    unclaimed = a.by_pattern.ids[~np.isin(a.by_pattern.ids, patterns)]
    rest = a.by_pattern.at(unclaimed) @ b.by_pattern.at(unclaimed)
    amounts[groups.index(Skill.OTHER.name)] += rest

    shared = set(both.ids.tolist())
    counts = Counter(owners.tolist())
    left_rails, right_rails = rails(left, shared), rails(right, shared)
    return [
        Contribution(
            groups[group],
            float(amounts[group]),
            counts[group],
            (left_rails.get(group, {}), right_rails.get(group, {})),
        )
        for group in np.argsort(-amounts, kind="stable").tolist()
        if amounts[group] > 0
    ]


def rails(encoding: Encoding, among: Collection[int] | None = None) -> dict[int, Rail]:
    """For each KC, the lines that show it, as strong as their dimensions in `among` make them."""
    whole: dict[int, float] = defaultdict(float)
    attention: dict[tuple[int, int], float] = defaultdict(float)
    anchored: dict[int, set[int]] = defaultdict(set)
    for mark in encoding.marks:
        group = group_of(mark.kc)
        counts = among is None or mark.kc in among
        lines = mark.lines
        if mark.is_anchor:
            anchored[group].update(lines)
        for line in lines:
            whole[line] += mark.attention
            attention[group, line] += mark.attention * counts
    strongest = max(whole.values(), default=1)
    found = {}
    for group, anchors in anchored.items():
        rail = {line: attention[group, line] / strongest for line in sorted(anchors)}
        floor = _FAINTEST * max(rail.values())
        found[group] = {line: value for line, value in rail.items() if value >= floor}
    return found


def joined(one: Rail, other: Rail) -> Rail:
    return {line: min(1, one.get(line, 0) + other.get(line, 0)) for line in sorted({*one, *other})}


def expressions(encoding: Encoding, groups: Collection[int]) -> dict[int, set[str]]:
    """By line, the text of each expression or simple statement that shows one of these KCs."""
    found = defaultdict(set)
    for mark in encoding.marks:
        if mark.is_anchor and group_of(mark.kc) in groups and encoding.program:
            is_on_one_line = len(mark.lines) == 1 and not isinstance(mark.node, Compound)
            text = encoding.program.excerpt(mark.node) if is_on_one_line else ""
            found[mark.lines[0]].add(text)  # an empty one stands for the whole line
    return found


def shared_calls(left: Encoding, right: Encoding, group: int) -> list[str]:
    """The names of what both programs call within this KC, the most attended first."""
    sides = []
    for encoding in (left, right):
        attention: dict[str, float] = defaultdict(float)
        for mark in encoding.marks:
            if type(mark.node) is Call and mark.node.name and group_of(mark.kc) == group:
                attention[mark.node.name] += mark.attention
        sides.append(attention)
    ours, theirs = sides
    return sorted(ours.keys() & theirs.keys(), key=lambda name: (-ours[name] * theirs[name], name))


def heart_of(encoding: Encoding, weighted_rails: Sequence[tuple[float, Rail]]) -> range | None:
    """In a long program, the lines of the function that holds most of these rails."""
    if not encoding.program or encoding.program.span.last_line <= _LONG_PROGRAM:
        return None
    heat: Counter[int] = Counter()
    for weight, rail in weighted_rails:
        total = sum(rail.values()) or 1
        heat.update({line: weight * value / total for line, value in rail.items()})
    functions = [node.span for node in encoding.program.walk() if isinstance(node, Function)]
    stretches = (range(span.first_line, span.last_line + 1) for span in functions)
    best = max(stretches, key=lambda lines: sum(heat[line] for line in lines), default=None)
    return best if best and any(heat[line] for line in best) else None

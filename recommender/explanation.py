"""Why two programs match: the score split exactly by KC, and the lines behind each part."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from recommender.model import Encoding
from recommender.patterns.evidence import GROUPS, Evidence
from recommender.patterns.table import pattern_of_kc
from recommender.signals import COLUMN, Signal
from recommender.syntax.tree import Function
from recommender.vectors import Floats, groups_of, patterns_of

Rail = dict[int, float]  # line -> attention, where 1 is the most that a line of the program gets

_FAINTEST = 0.5
_LONG_PROGRAM = 30  # lines


def split_by_evidence(left: Encoding, right: Encoding) -> dict[str, float]:
    """The score by kind of evidence. The amounts add up to the dot product."""
    a, b = left.vector, right.vector
    # A word may be a name in one program, and in the other's statement.
    terms = a.weights * b.by_pattern.at(patterns_of(a.ids))
    mirrored = b.weights * a.by_pattern.at(patterns_of(b.ids))
    amounts = np.bincount(groups_of(a.ids), terms, len(GROUPS))
    amounts = (amounts + np.bincount(groups_of(b.ids), mirrored, len(GROUPS))) / 2
    return dict(zip(GROUPS, amounts.tolist(), strict=True))


def split_by_kc(
    left: Encoding, right: Encoding, lines: Mapping[str, tuple[Sequence[int], Sequence[int]]]
) -> dict[str, float]:
    """The score by KC and by other evidence. A line belongs to the first KC of `lines` that has it.

    A pattern's term goes to a KC as far as both programs have the pattern on that KC's lines.
    """
    amounts = split_by_evidence(left, right)
    ours = _fractions(left, {key: own for key, (own, _) in lines.items()})
    theirs = _fractions(right, {key: own for key, (_, own) in lines.items()})
    both = sorted(ours.keys() & theirs.keys())
    patterns = np.array([pattern for _, pattern in both], np.uint64)
    terms = left.vector.at(patterns) * right.vector.at(patterns)
    for part, term in zip(both, terms.tolist(), strict=True):
        amount = term * min(ours[part], theirs[part])
        amounts[part[0]] = amounts.get(part[0], 0) + amount
        amounts[Evidence.OTHER.name] -= amount
    return {key: amount for key, amount in amounts.items() if amount > 1e-9}


def split_by_signal(by_signal: Floats, likeness: Mapping[str, float]) -> dict[str, float]:
    """A score's terms. `by_signal` has the weight of likeness, which is spread over its parts."""
    amounts = {signal.name: float(by_signal[column]) for signal, column in COLUMN.items()}
    weight = amounts.pop(Signal.LIKENESS.name)
    amounts |= {key: weight * amount for key, amount in likeness.items()}
    return {key: amount for key, amount in amounts.items() if amount > 1e-9}


def _fractions(
    encoding: Encoding, lines: Mapping[str, Sequence[int]]
) -> dict[tuple[str, int], float]:
    """Return, for each KC and pattern, how much of its weight is on that KC's lines."""
    by_line = {line: key for key in reversed(list(lines)) for line in lines[key]}
    by_pattern = {pattern_of_kc(key): key for key in lines}
    wholes: dict[int, float] = defaultdict(float)
    parts: dict[tuple[str, int], float] = defaultdict(float)
    for pattern, line, attention in encoding.marks:
        wholes[pattern] += attention
        if attention and (key := by_pattern.get(pattern) or by_line.get(line)):
            parts[key, pattern] += attention
    return {(key, pattern): part / wholes[pattern] for (key, pattern), part in parts.items()}


def shared_weight(own: Encoding, other: Encoding) -> dict[int, float]:
    """Return what each line adds to the score with another program."""
    weights = other.vector.at(np.array([mark.pattern for mark in own.marks], np.uint64))
    found: dict[int, float] = defaultdict(float)
    for mark, weight in zip(own.marks, weights.tolist(), strict=True):
        found[mark.line] += mark.attention * weight
    return found


def rail_on(lines: Sequence[int], weights: Mapping[int, float]) -> Rail:
    """A rail on these lines, which is deeper where they weigh more."""
    strongest = max((weights.get(line, 0) for line in lines), default=0)
    return {
        line: _FAINTEST + (1 - _FAINTEST) * weights.get(line, 0) / strongest if strongest else 1
        for line in lines
    }


def heart_of(encoding: Encoding, rail: Rail) -> range | None:
    """In a long program, the lines of the function that holds most of a rail."""
    if not encoding.program or encoding.program.span.last_line <= _LONG_PROGRAM:
        return None
    heat = Counter(rail)
    functions = [node.span for node in encoding.program.walk() if isinstance(node, Function)]
    stretches = (range(span.first_line, span.last_line + 1) for span in functions)
    best = max(stretches, key=lambda lines: sum(heat[line] for line in lines), default=None)
    return best if best and any(heat[line] for line in best) else None

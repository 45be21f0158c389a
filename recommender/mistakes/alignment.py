"""The differences between two programs in normal form."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from rapidfuzz.distance import Indel

from recommender.mistakes.normal_form import Step, Term

_ALIKE_FROM = 0.45  # for one step to be the other one, changed
_SAME_KIND_OF_STEP = 0.25  # added to that likeness
_MOST_COMPARED = 30  # steps without a partner, on each side


Pairs = list[tuple[int, int]]


class Change(StrEnum):
    """Where several are on one line, the first says most."""

    REPLACED = "replaced"
    EXTRA = "extra"
    MOVED = "moved"  # into or out of a loop or a branch
    VARIABLE = "variable"  # the same step, with a variable of another role
    REORDERED = "reordered"  # a test that is made before or after another
    MISSING = "missing"


class Difference(NamedTuple):
    change: Change
    old: Step | None  # in the attempt
    new: Step | None  # in the program that it is compared with
    lines: tuple[int, ...]  # in the attempt. For a missing step, the line that it should follow
    size: int = 1  # how many nodes differ


def differences(attempt: Sequence[Step], other: Sequence[Step]) -> list[Difference]:
    in_order, out_of_order, old, new = _equal_steps(attempt, other)
    pairs = in_order + out_of_order
    found = list(_among_equal_steps([(attempt[a], other[b]) for a, b in pairs]))
    # Which other steps come first seldom matters, and a rule cannot tell when it does.
    for a, b in [(a, b) for a, b in out_of_order if attempt[a].is_a_guard][:1]:
        found.append(Difference(Change.REORDERED, attempt[a], other[b], (attempt[a].term.line,)))
    for a, b in _changed_steps(attempt, other, old, new):
        old.remove(a)
        new.remove(b)
        pairs.append((a, b))
        cores = [core for *_, core in departures(attempt[a].term, other[b].term)]
        lines = tuple(dict.fromkeys(ours.line for ours, _ in cores))
        size = sum(distance(*core) for core in cores)
        found.append(Difference(Change.REPLACED, attempt[a], other[b], lines, size))
    found += [Difference(Change.EXTRA, attempt[a], None, (attempt[a].term.line,)) for a in old]
    for b in new if attempt else ():
        before = max((a for a, partner in pairs if partner < b), default=0)
        found.append(Difference(Change.MISSING, None, other[b], (attempt[before].term.line,)))
    return found


def _equal_steps(
    attempt: Sequence[Step], other: Sequence[Step]
) -> tuple[Pairs, Pairs, list[int], list[int]]:
    """The positions of equal steps in pairs, in order and out of it, and those left over."""
    ours, theirs = ([step.term.text for step in steps] for steps in (attempt, other))
    blocks = Indel.opcodes(ours, theirs).as_matching_blocks()
    pairs = [(block.a + at, block.b + at) for block in blocks for at in range(block.size)]
    free = defaultdict(list)
    for b in sorted(set(range(len(theirs))) - {b for _, b in pairs}):
        free[theirs[b]].append(b)
    old = []
    moved = []
    for a in sorted(set(range(len(ours))) - {a for a, _ in pairs}):
        if free.get(ours[a]):
            moved.append((a, free[ours[a]].pop(0)))
        else:
            old.append(a)
    return pairs, moved, old, sorted(b for positions in free.values() for b in positions)


def _among_equal_steps(pairs: Sequence[tuple[Step, Step]]) -> Iterator[Difference]:
    """A variable plays the role of the one that stands in its place in most of the equal steps."""
    votes = Counter(
        both for old, new in pairs for both in zip(old.locals, new.locals, strict=False)
    )
    partners: dict[object, object] = {}
    for (ours, theirs), _ in votes.most_common():
        if ours not in partners and theirs not in partners.values():
            partners[ours] = theirs
    for old, new in pairs:
        if old.locals and {partners.get(each) for each in old.locals} != set(new.locals):
            yield Difference(Change.VARIABLE, old, new, (old.term.line,))
        elif old.within != new.within:
            yield Difference(Change.MOVED, old, new, (old.term.line,))


def _changed_steps(
    attempt: Sequence[Step], other: Sequence[Step], old: list[int], new: list[int]
) -> list[tuple[int, int]]:
    """Pair the steps that are left, the most alike first."""
    scored = []
    for a in old[:_MOST_COMPARED]:
        for b in new[:_MOST_COMPARED]:
            ours, theirs = attempt[a], other[b]
            likeness = Indel.normalized_similarity(ours.term.text[:300], theirs.term.text[:300])
            likeness += _SAME_KIND_OF_STEP * (ours.term.head == theirs.term.head)
            if likeness >= _ALIKE_FROM:
                apart = abs(a / len(attempt) - b / len(other))
                scored.append((apart / 4 - likeness, a, b))
    partners: dict[int, int] = {}
    for _, a, b in sorted(scored):
        if a not in partners and b not in partners.values():
            partners[a] = b
    return sorted(partners.items())


def departures(old: Term, new: Term) -> Iterator[list[tuple[Term, Term]]]:
    """For each place at which two terms differ, the pairs of terms that lead down to it."""
    ours, theirs = _unequal_parts(old, new)
    if old.head != new.head or len(ours) != len(theirs) or not ours:
        yield [(old, new)]
        return
    for one, other in zip(ours, theirs, strict=True):
        for path in departures(one, other):
            yield [(old, new), *path]


def _unequal_parts(old: Term, new: Term) -> tuple[list[Term], list[Term]]:
    ours, theirs = [], list(new.parts)
    for part in old.parts:
        if twin := next((each for each in theirs if each.text == part.text), None):
            theirs.remove(twin)
        else:
            ours.append(part)
    return ours, theirs


def distance(old: Term, new: Term) -> int:
    """Roughly how many nodes have to be put in or taken out."""
    ours, theirs = ([term.head for term in each.walk()] for each in (old, new))
    return max(1, int(Indel.distance(ours, theirs)))

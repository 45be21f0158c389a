"""Which lines of a failed attempt are at fault, by comparison with passing ones. Nothing is run."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Indel

from recommender.learning.submissions import Submission
from recommender.syntax.tokens import Token

_NEAREST = 8
_SOLUTIONS_COMPARED = 500
_OWN_REPAIR_FROM = 0.7  # likeness; below it the student started over
_PHRASE = 3  # tokens
# What each kind of evidence adds to the suspicion of a line.
_OWN_REPAIR = 1.0
_NEAREST_SOLUTIONS = 0.6
_UNHEARD_OF = 0.7
_UNHEARD_OF_TEXT = 0.6
_PUNCTUATION = frozenset("{};")


class Edit(NamedTuple):
    """What stands on one line of the failing program, and what the repair has in its place."""

    old: list[Token]
    new: list[Token]
    line: int
    repair_line: int


class Blame(NamedTuple):
    suspects: list[int]  # lines, the likeliest first
    repair: Submission | None
    likeness: float
    edits: list[Edit]  # from the attempt to its repair


class Solutions:
    """The passing programs of one problem."""

    def __init__(self, programs: Sequence[Submission]) -> None:
        self._signs: dict[str, int] = {}
        self._spelled = cache(self._spell)
        counts = Counter(programs)
        distinct = {
            self._spelled(each): each for each, _ in counts.most_common(_SOLUTIONS_COMPARED)
        }
        self._texts, self.programs = list(distinct), list(distinct.values())
        self._phrases = Counter(phrase for text in self._texts for phrase in set(_phrases(text)))
        self._strings = Counter(
            text
            for each in self.programs
            for text in {t.text for t in each.tokens if t.sort == "string"}
        )

        self._openings = Counter[str]()  # each string without its last one or two characters
        for text, count in self._strings.items():
            self._openings.update(dict.fromkeys((text[:-2], text[:-3]), count))

    def blame(self, attempt: Submission, own_repair: Submission | None) -> Blame:
        text = self._spelled(attempt)
        found = process.extract(
            text, self._texts, scorer=Indel.normalized_similarity, limit=_NEAREST
        )
        suspicion: dict[int, float] = defaultdict(float)
        total = sum(likeness**4 for _, likeness, _ in found) or 1
        for _, likeness, at in found:
            for line in _lines(self.edits(attempt, self.programs[at])):
                suspicion[line] += _NEAREST_SOLUTIONS * likeness**4 / total
        for line, share in self._unheard_of(attempt):
            suspicion[line] += share

        repair, likeness = (self.programs[found[0][2]], found[0][1]) if found else (None, 0)
        if own_repair and own_repair.tokens:
            own = Indel.normalized_similarity(text, self._spelled(own_repair))
            # With only names changed, the names are what was wrong.
            changed = _lines(self.edits(attempt, own_repair, by_name=own == 1))
            for line in changed:
                suspicion[line] += _OWN_REPAIR * own**2 / len(changed) ** 0.25
            if own >= min(likeness, _OWN_REPAIR_FROM):
                repair = own_repair
                likeness = own
        edits = self.edits(attempt, repair, by_name=likeness == 1) if repair else []
        suspects = sorted(suspicion, key=lambda line: (-suspicion[line], line))
        if after := self._after_unfinished_texts(attempt):
            suspects.insert(2, after)
        return Blame(list(dict.fromkeys(suspects)), repair, likeness, edits)

    def _after_unfinished_texts(self, attempt: Submission) -> int | None:
        """The line after several strings that lack their ending.

        Where several strings lack their ending, one step after them all would mend it too.
        """
        strings = [token for token in attempt.tokens if token.sort == "string"]
        cut_short = [token for token in strings if self._lacks_its_ending(token.text)]
        if len(cut_short) < 2:
            return None
        later = (
            t for t in attempt.tokens if t.line > strings[-1].line and t.text not in _PUNCTUATION
        )
        return next((token.line for token in later), None)

    def _lacks_its_ending(self, text: str) -> bool:
        return self._openings[text[:-1]] > 2 * self._strings[text]

    def edits(self, attempt: Submission, repair: Submission, by_name: bool = False) -> list[Edit]:
        old = attempt.tokens
        new = repair.tokens
        if not (old and new):
            return []
        steps = Indel.opcodes(self._spelled(attempt, by_name), self._spelled(repair, by_name))
        edits = []
        for is_equal, run in groupby(steps, lambda step: step.tag == "equal"):
            if is_equal:
                continue
            parts = list(run)
            first, last = parts[0], parts[-1]
            gone = old[first.src_start : last.src_end]
            come = new[first.dest_start : last.dest_end]
            if not {token.text for token in (*gone, *come)} <= _PUNCTUATION:
                # What is missing is blamed on the line that it should have joined or followed.
                before = old[max(first.src_start - 1, 0)]
                place = (come or new[max(first.dest_start - 1, 0) :])[0].line
                edits.append(Edit(list(gone), list(come), (gone or [before])[0].line, place))
        return edits

    def _spell(self, program: Submission, by_name: bool = False) -> str:
        """A character for each token. All variables are one, since their names are free."""
        keys = (
            "" if t.sort == "variable" and not by_name else f"{t.sort} {t.text}"
            for t in program.tokens
        )
        return "".join(chr(self._signs.setdefault(key, len(self._signs) % 0xD000)) for key in keys)

    def _unheard_of(self, attempt: Submission) -> Iterator[tuple[int, float]]:
        """How strange each line is among the passing programs."""
        strangeness: dict[int, list[float]] = defaultdict(list)
        middles = attempt.tokens[_PHRASE // 2 :]
        for token, phrase in zip(middles, _phrases(self._spelled(attempt)), strict=False):
            if token.text not in _PUNCTUATION:
                strangeness[token.line].append(1 / (1 + self._phrases[phrase]))
        for line, each in strangeness.items():
            yield line, _UNHEARD_OF * max(each)
        strings = (token for token in attempt.tokens if token.sort == "string")
        for line in {token.line for token in strings if not self._strings[token.text]}:
            yield line, _UNHEARD_OF_TEXT


def _phrases(text: str) -> Iterator[str]:
    return (text[at : at + _PHRASE] for at in range(len(text) - _PHRASE + 1))


def _lines(edits: Sequence[Edit]) -> set[int]:
    changed = {t.line for edit in edits for t in edit.old if t.text not in _PUNCTUATION}
    return changed | {edit.line for edit in edits}

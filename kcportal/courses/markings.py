"""Blanks and line notes, and how they follow their lines when the code changes."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

from kcportal.courses.models import Activity
from kcportal.courses.programs import MAX_LINES
from recommender.syntax.source import split_lines

_MAX_LINES_DIFFED = 300  # a diff takes more than linear time


class MarkedLine(NamedTuple):
    number: int
    text: str
    is_blank: bool
    note: str


class Stretch(NamedTuple):
    """Old lines and the new ones that stand in their place, numbered from 1."""

    old: range
    new: range


@dataclass(frozen=True)
class Markings:
    """Blanks and line notes with their code.

    Line numbers mean something only beside the code that they count.
    """

    code: str
    blanks: list[int]
    notes: dict[str, str]
    in_doubt: bool = False

    @classmethod
    def of(cls, activity: Activity) -> Markings:
        return cls(activity.code, activity.blanks, activity.notes, activity.blanks_in_doubt)

    def put_on(self, activity: Activity) -> None:
        activity.code = self.code
        activity.blanks = self.blanks
        activity.notes = self.notes
        activity.blanks_in_doubt = self.in_doubt

    def followed_into(self, code: str) -> Markings:
        """The best guess for changed code, in doubt wherever it might show a part of the answer."""
        if code == self.code or not (self.blanks or self.notes):
            return Markings(code, self.blanks, self.notes, self.in_doubt)
        change = _Change(self.code, code)
        blanks = change.new_blanks(set(self.blanks))
        notes = defaultdict(list)
        for line, note in self.notes.items():
            for place in change.places.get(int(line), [])[:1]:
                notes[str(place)].append(note)
        return Markings(
            code,
            sorted(blanks),
            {line: "\n".join(each) for line, each in notes.items()},
            self.in_doubt or change.may_reveal(set(self.blanks), blanks),
        )


class _Change:
    """Where each old line went. Lines are compared without their white space."""

    def __init__(self, old: str, new: str) -> None:
        self.old = dict(enumerate(map(squeezed, split_lines(old)), 1))
        self.new = dict(enumerate(map(squeezed, split_lines(new)), 1))
        self.places: dict[int, range] = {}
        for was, now in _stretches(list(self.old.values()), list(self.new.values())):
            for offset, line in enumerate(was):
                self.places[line] = now[offset : offset + 1] if len(was) == len(now) else now

        # A line that occurs once on each side is found however far it moved.
        old_counts = Counter(self.old.values())
        new_counts = Counter(self.new.values())
        numbers = {text: line for line, text in self.new.items()}
        for line, text in self.old.items():
            if old_counts[text] == new_counts[text] == 1:
                self.places[line] = range(numbers[text], numbers[text] + 1)

    def new_blanks(self, blanks: set[int]) -> set[int]:
        """Where the blanks went or were rewritten, and any further copy of one."""
        shown = {text for line, text in self.old.items() if line not in blanks}
        secret = {text for line, text in self.old.items() if line in blanks} - shown
        stretches = {self.places[line] for line in blanks if line in self.places}
        followed = {line for stretch in stretches for line in stretch}
        return followed | {line for line, text in self.new.items() if text in secret}

    def may_reveal(self, old_blanks: set[int], new_blanks: set[int]) -> bool:
        answers = {line: text for line, text in self.old.items() if line in old_blanks and text}
        if not answers:
            return False
        if not all(self.places[line] for line in answers):
            return True  # cut out, perhaps to be pasted elsewhere
        shown_before = Counter(text for line, text in self.old.items() if line not in old_blanks)
        shown = {line: text for line, text in self.new.items() if line not in new_blanks and text}
        unseen = Counter(shown.values()) - shown_before
        if not unseen:
            return False
        is_intact = all(
            len(self.places[line]) == 1 and self.new[self.places[line].start] == text
            for line, text in answers.items()
        )
        touches_a_blank = any(
            not new_blanks.isdisjoint({line - 1, line + 1})
            for line, text in shown.items()
            if text in unseen
        )
        all_unseen = "\n".join(unseen)
        quotes_a_blank = any(text in all_unseen for text in set(answers.values()))
        return not is_intact or touches_a_blank or quotes_a_blank


def marked_lines(markings: Markings) -> list[MarkedLine]:
    """The lines that can be marked: those with code, and any other that is marked already."""
    blanks = set(markings.blanks)
    lines = (
        MarkedLine(number, text, number in blanks, markings.notes.get(str(number), ""))
        for number, text in enumerate(split_lines(markings.code)[:MAX_LINES], 1)
    )
    return [line for line in lines if line.text.strip() or line.is_blank or line.note]


def squeezed(code: str) -> str:
    return "".join(code.split())


def _stretches(old: list[str], new: list[str]) -> Iterator[Stretch]:
    """The common start and end, and a diff of what lies between if that is short enough."""
    head = _common_start(old, new)
    tail = _common_start(old[head:][::-1], new[head:][::-1])
    was = range(head + 1, len(old) - tail + 1)
    now = range(head + 1, len(new) - tail + 1)
    yield Stretch(range(1, head + 1), range(1, head + 1))
    yield Stretch(range(was.stop, len(old) + 1), range(now.stop, len(new) + 1))
    if max(len(was), len(now)) > _MAX_LINES_DIFFED:
        yield Stretch(was, now)
        return
    diff = SequenceMatcher(None, old[head : head + len(was)], new[head : head + len(now)])
    for _, old_start, old_end, new_start, new_end in diff.get_opcodes():
        yield Stretch(was[old_start:old_end], now[new_start:new_end])


def _common_start(old: list[str], new: list[str]) -> int:
    differences = (at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    return next(differences, min(len(old), len(new)))

"""Where each concept is introduced, practised and last seen."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

# What any first lesson brings along. Meeting these is no jump, and leaving them is no gap.
BASICS = frozenset({
    "Assignment", "Printing", "Input", "Whole numbers", "Decimal numbers", "Strings",
    "Adding and subtracting", "Multiplying and dividing", "Type conversion", "True and false",
    "No value (None, null)", "Joining strings and lists",
})  # fmt: skip


class Program(NamedTuple):
    topic: int | None  # its place in teaching order
    is_example: bool
    concepts: frozenset[str]


class Coverage:
    """Programs are named by their place in the list."""

    def __init__(self, programs: Sequence[Program]) -> None:
        self.programs = programs
        self.uses: dict[str, list[int]] = defaultdict(list)
        self.members: dict[int, list[int]] = defaultdict(list)
        for at, program in enumerate(programs):
            for concept in sorted(program.concepts):
                self.uses[concept].append(at)
            if program.topic is not None:
                self.members[program.topic].append(at)

    def topics_of(self, concept: str, is_example: bool | None = None) -> Counter[int]:
        users = (self.programs[at] for at in self.uses[concept])
        return Counter(
            p.topic for p in users if p.topic is not None and is_example in (None, p.is_example)
        )

    @cached_property
    def introduced_in(self) -> dict[str, int]:
        return {
            concept: min(topics) for concept in self.uses if (topics := self.topics_of(concept))
        }

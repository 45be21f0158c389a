"""What the passing programs of one problem have in common."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Indel

from recommender.mistakes.alignment import Difference, differences
from recommender.mistakes.normal_form import Term
from recommender.mistakes.programs import Reading

_NEAREST = 6
_NEARLY_ALL = 0.9


class Neighbour(NamedTuple):
    solution: Reading
    likeness: float
    differences: list[Difference]


class Solutions:
    def __init__(self, readings: Sequence[Reading]) -> None:
        self.size = len(readings)
        self._signs: dict[str, str] = {}
        for term in (term for each in readings for term in each.terms):
            self._signs.setdefault(term.head, chr(1 + len(self._signs) % 0xD000))
        distinct = {self._written(each): each for each in reversed(readings)}
        self._texts = list(distinct)
        self._readings = list(distinct.values())

        # How many solutions have each of these.
        self.twigs = Counter(twig for each in readings for twig in set(map(twig_of, each.terms)))
        self.spellings = Counter(s for each in readings for s in set(each.spellings.values()))
        self.flaws = Counter(key for each in readings for key in each.flaws)

        self.fulfil = self._nearly_all(Counter(key for each in readings for key in each.fulfils))
        self.functions = self._nearly_all(Counter(n for each in readings for n in each.functions))
        self.may_be_empty = any(each.is_empty for each in readings)

    def _nearly_all(self, counts: Counter[str]) -> set[str]:
        return {key for key, count in counts.items() if count >= _NEARLY_ALL * self.size}

    def _written(self, reading: Reading) -> str:
        """A character for each term, so that the nearest solutions are found quickly."""
        return "".join([self._signs.get(term.head, "\0") for term in reading.terms])

    def nearest(self, attempt: Reading) -> list[Neighbour]:
        found = process.extract(
            self._written(attempt), self._texts, scorer=Indel.normalized_similarity, limit=_NEAREST
        )
        solutions = ((self._readings[at], likeness) for _, likeness, at in found)
        return [
            Neighbour(s, likeness, differences(attempt.steps, s.steps)) for s, likeness in solutions
        ]


def twig_of(term: Term) -> tuple[str, ...]:
    """A node with the kinds of its children."""
    return term.head, *(part.head for part in term.parts)

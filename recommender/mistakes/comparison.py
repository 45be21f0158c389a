"""A failed attempt beside one passing program."""

from functools import cached_property

from recommender.mistakes.alignment import Change, Difference, departures, differences
from recommender.mistakes.misconceptions import explanation_of, misconceptions
from recommender.mistakes.normal_form import Term
from recommender.mistakes.programs import Reading

_MOST_EDITS = 3  # with more, it is rather another program than a repair
_LARGEST_SLIP = 4  # nodes
_LONGEST_CHANGE = 30  # characters, on each side


class Comparison:
    """An attempt beside a passing program."""

    def __init__(
        self,
        attempt: Reading,
        passing: Reading,
        found: list[Difference] | None = None,
        *,
        is_its_own: bool = False,
    ) -> None:
        self._attempt = attempt
        self.passing = passing
        self._is_its_own = is_its_own  # the same student's next passing attempt
        self.differences = differences(attempt.steps, passing.steps) if found is None else found
        self.is_a_repair = len(self.differences) <= _MOST_EDITS

    @cached_property
    def lines(self) -> list[int]:
        """The attempt's lines that differ in meaning, or else in spelling."""
        lines = {line for difference in self.differences for line in difference.lines}
        spellings = self._attempt.spellings
        theirs = set(self.passing.spellings.values())
        respelled = {line for line, spelling in spellings.items() if spelling not in theirs}
        return sorted((lines & respelled) or (lines & spellings.keys()) or respelled)

    def at(self, line: int) -> Difference | None:
        on_it = (each for each in self.differences if line in each.lines)
        return min(on_it, key=lambda each: list(Change).index(each.change), default=None)

    def explanation_of(self, difference: Difference) -> str:
        """Another student's program also differs in ways that are no fault, so it proves less."""
        outlines = self._attempt.outline, self.passing.outline
        key = explanation_of(difference, *outlines, self._attempt.submission.language)
        if self._is_its_own or not key:
            return key
        is_one_place = difference.change is Change.REPLACED and difference.size <= _LARGEST_SLIP
        if not misconceptions()[key].is_a_lesson:
            return key if is_one_place and len(self.differences) == 1 else ""
        return key if is_one_place or len(self.differences) == 1 else ""

    def change_on(self, line: int) -> str:
        """A small change in the programs' own words."""
        difference = self.at(line)
        if not (difference and difference.old and difference.new):
            return ""
        path, *others = departures(difference.old.term, difference.new.term)
        # The sum in `x += 1` has no text of its own, so the whole assignment is quoted.
        while len(path) > 1 and any(map(_has_the_same_text, path[-1], path[-2])):
            path = path[:-1]
        programs = self._attempt.tree, self.passing.tree
        old, new = (tree.excerpt(term.node) for tree, term in zip(programs, path[-1], strict=True))
        is_small = max(len(old), len(new)) <= _LONGEST_CHANGE and "\n" not in old + new
        return f"{old} → {new}" if is_small and old != new and not others else ""


def _has_the_same_text(term: Term, parent: Term) -> bool:
    return term.node.span == parent.node.span

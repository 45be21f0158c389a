"""The named mistakes, which the files in `data/` describe. See docs/kcs.md."""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import islice
from pathlib import Path

from recommender.kcs.outline import Outline
from recommender.kcs.rules import Rule, Where
from recommender.mistakes.alignment import Change, Difference, departures
from recommender.mistakes.normal_form import Step, Term
from recommender.syntax.tree import Name, Node

_FILLINGS_TRIED = 8


@dataclass(frozen=True, eq=False)
class Misconception:
    key: str
    name: str
    sentence: str  # for students. It does not give the answer
    kc: str = ""
    languages: list[str] = field(default_factory=list)  # none stands for all
    is_a_lesson: bool = True  # a slip, or a mistake that is only roughly described, is none
    rule: list[str] = field(default_factory=list)  # any of which shows it in one program
    solutions: str = ""  # a rule that nearly all solutions show, and the attempt does not
    wrong: list[str] = field(default_factory=list)  # what the attempt has,
    right: list[str] = field(default_factory=list)  # and its repair in that place, pair by pair
    change: str = Change.REPLACED
    example: str = ""  # a rule for what an example has to show, where its KC is too wide for that
    where: Where = field(default_factory=dict)
    shows: dict[str, list[str | list[str]]] = field(default_factory=dict)  # examples, by language
    lacks: dict[str, list[str | list[str]]] = field(default_factory=dict)

    @cached_property
    def rules(self) -> list[Rule]:
        return [each for text in self.rule for each in Rule(text, self.where).alternatives()]

    @cached_property
    def in_solutions(self) -> Rule | None:
        return Rule(self.solutions, self.where) if self.solutions else None

    @cached_property
    def in_an_example(self) -> Rule | None:
        return Rule(self.example, self.where) if self.example else None

    @cached_property
    def pairs(self) -> list[tuple[Rule, Rule]]:
        texts = zip(
            self.wrong or ["_"] * len(self.right),
            self.right or ["_"] * len(self.wrong),
            strict=True,
        )
        return [(Rule(wrong, self.where), Rule(right, self.where)) for wrong, right in texts]

    def is_possible_in(self, language: str) -> bool:
        return language in self.languages or not self.languages

    def lines_in(self, outline: Outline) -> list[int]:
        """Where one program shows it. A rule's last step is where it goes wrong."""
        possible = (rule for rule in self.rules if outline.may_hold(0, rule.signatures))
        places = (nodes for rule in possible for nodes in rule.occurrences(outline))
        return sorted({max(node.span.first_line for node in nodes) for nodes in places})


@cache
def misconceptions() -> dict[str, Misconception]:
    """Return all misconceptions by key. Where several fit, the first is the most telling."""
    found: dict[str, Misconception] = {}
    for path in sorted(Path(__file__).with_name("data").glob("*.toml")):
        entries = tomllib.loads(path.read_text("utf-8"))
        found |= {key: Misconception(key, **entry) for key, entry in entries.items()}
    return found


def shown_alone(outline: Outline, language: str) -> dict[str, list[int]]:
    """The misconceptions that a program shows by itself, each with its lines."""
    possible = (
        each for each in misconceptions().values() if each.rule and each.is_possible_in(language)
    )
    return {each.key: lines for each in possible if (lines := each.lines_in(outline))}


def explanation_of(difference: Difference, old: Outline, new: Outline, language: str) -> str:
    """The key of the first misconception that turns the attempt's step into the repair's."""
    places = list(_places_in(difference))
    texts = _texts_in(difference.old), _texts_in(difference.new)
    for each in misconceptions().values():
        if each.change != difference.change or not each.is_possible_in(language):
            continue
        for wrong, right in each.pairs:
            for ours, theirs in places:
                # A step that only one side has leaves the other's rule nothing to say.
                before = islice(wrong.fillings(ours.node, old), _FILLINGS_TRIED) if ours else [{}]
                for holes in before:
                    after = right.fillings(theirs.node, new) if theirs else [{}]
                    if any(_agree(holes, its, *texts) for its in islice(after, _FILLINGS_TRIED)):
                        return each.key
    return ""


def _places_in(difference: Difference) -> Iterator[tuple[Term | None, Term | None]]:
    old, new = difference.old, difference.new
    if old and new and difference.change is Change.REPLACED:
        paths = departures(old.term, new.term)
        yield from (pair for path in islice(paths, _FILLINGS_TRIED) for pair in reversed(path))
    else:
        yield old.term if old else None, new.term if new else None


def _texts_in(step: Step | None) -> dict[Node | str, str]:
    """The normal form of whatever can fill a hole in this step."""
    texts: dict[Node | str, str] = {}
    for term in step.term.walk() if step else ():
        texts[_as_filling(term.node)] = term.text
    return texts


def _agree(
    ours: Mapping[str, Node | str],
    theirs: Mapping[str, Node | str],
    our_texts: Mapping[Node | str, str],
    their_texts: Mapping[Node | str, str],
) -> bool:
    """Whether each hole that both rules have means the same on both sides."""
    return all(
        _text_of(ours[hole], our_texts) == _text_of(theirs[hole], their_texts)
        for hole in ours.keys() & theirs.keys()
    )


def _text_of(content: Node | str, texts: Mapping[Node | str, str]) -> str:
    if content in texts or isinstance(content, str):
        return texts.get(content, str(content))
    # The normal form has dissolved it, as it does the inner sum of `a + b + c`.
    parts = (_text_of(_as_filling(each), texts) for each in content.children)
    return f"{content.label}({' '.join(parts)})"


def _as_filling(node: Node) -> Node | str:
    return node.label + node.name if type(node) is Name else node

"""A submitted program, in the forms in which it is compared."""

from collections import defaultdict
from functools import cached_property

from recommender.kcs.outline import Outline
from recommender.learning.submissions import Submission
from recommender.mistakes.misconceptions import misconceptions, shown_alone
from recommender.mistakes.normal_form import Step, Term, steps_of
from recommender.syntax.tree import (
    Class,
    Function,
    Inert,
    Literal,
    Node,
    Program,
    Return,
)

_ONLY_FRAME = {"{", "}", ";", ":", "else", "try", "do", "pass", ")", "("}

Spelling = tuple[str, ...]  # a line's tokens, with all variables alike


class Reading:
    """A parsed attempt. Rules are matched first, since the normal form rewrites the tree."""

    def __init__(self, submission: Submission) -> None:
        self.submission = submission
        self.tree: Program = submission.tree
        outline = Outline(self.tree)
        self.flaws = shown_alone(outline, submission.language)
        self.fulfils = {
            key
            for key, each in misconceptions().items()
            if each.in_solutions and each.in_solutions.occurrences(outline)
        }
        functions = [node for node in outline.nodes if isinstance(node, Function)]
        self.functions = {
            each.name: each.span.first_line for each in functions if each.name != "main"
        }
        self.headers = {function.span.first_line for function in functions}
        self.is_empty = all(map(_is_only_a_frame, self.tree.body.statements))
        self.steps: list[Step] = steps_of(self.tree)

    @cached_property
    def outline(self) -> Outline:
        """The outline of the rewritten tree."""
        return Outline(self.tree)

    @cached_property
    def terms(self) -> list[Term]:
        return [term for step in self.steps for term in step.term.walk()]

    @cached_property
    def spellings(self) -> dict[int, Spelling]:
        """The spelling of each line that can be at fault: no docstring, bare brace or `else`."""
        by_line = defaultdict(list)
        for token in self.submission.tokens:
            if token.sort != "indent":
                by_line[token.line].append(token)
        has_a_term = {term.line for term in self.terms}
        return {
            line: tuple("v" if token.sort == "variable" else token.text for token in tokens)
            for line, tokens in by_line.items()
            if any(
                t.text not in _ONLY_FRAME and (t.sort != "string" or line in has_a_term)
                for t in tokens
            )
        }


def _is_only_a_frame(statement: Node) -> bool:
    """Whether it is what an exercise hands out: a header, a docstring, or a fixed result."""
    if isinstance(statement, Function | Class):
        return all(map(_is_only_a_frame, statement.body.statements))
    if isinstance(statement, Return):
        return isinstance(statement.value, Literal | None)
    return isinstance(statement, Inert | Literal)

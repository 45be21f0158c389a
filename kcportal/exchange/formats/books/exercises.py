"""Telling an exercise's statement, starter code, solution and tests apart."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from kcportal.courses.holds import Hold
from kcportal.exchange.formats.books.finds import Exercise
from kcportal.exchange.formats.books.listings import language_of_listing
from kcportal.exchange.formats.documents.roles import Role, is_known, role_of
from kcportal.exchange.formats.documents.statements import markdown_of
from kcportal.exchange.formats.documents.tree import (
    Box,
    Listing,
    Mode,
    Node,
    Output,
    Paragraph,
    Section,
    listings_in,
    walk,
)
from kcportal.exchange.formats.markers import marked_answer
from kcportal.exchange.formats.stubs import TO_DO, has_code, is_stub, is_test_code, only_tries
from kcportal.exchange.formats.wording import SOLUTION_TITLE, asks_for_code, orders_a_program
from recommender.spoilers import defined_names, names_asked_for

_ANNOUNCES_STARTER = re.compile(
    r"\b(outline|skeleton|template)\b|starter code|get (you )?started|start(ing)? (with|from)", re.I
)
_ANNOUNCES_ANSWER = re.compile(
    r"\b(?:(?:one|a|another|possible|my) (?:way|approach|version|implementation)"
    r"|(?:could|might|would) (?:be written|do|solve|write)|how (?:I|to) (?:did|do|solve))\b[^.]*:$",
    re.IGNORECASE,
)
# Words by which a statement points at code that is a part of it.
_POINTS_AT_CODE = re.compile(
    r"\b(follow\w*|below|this|these|examples?|given?|like|such as|as in|test\w*|us(e|ed|ing|age)"
    r"|call\w*|should|consider|suppose|assume|output|e\.g|instance|fix|modify|rewrite|we|can)\b",
    re.IGNORECASE,
)
_HINT = re.compile(r"\W*(hint|tip)\b", re.IGNORECASE)
_CONTROL_FLOW = re.compile(r"^\s*(for|while|if|def|function|return)\b", re.MULTILINE)


class Parts:
    """Sorts the nodes of an exercise into its parts. What is not sure to be public stays out."""

    def __init__(self, exercise: Exercise, language: str, has_marked_cells: bool = False) -> None:
        self._exercise = exercise
        self._language = language
        self._is_answering = False  # all that follows belongs to the solution
        self._has_marked_cells = has_marked_cells
        self._stubs: list[str] = []  # the cells that are left to the reader
        self._asked = set[str]()
        self._said = ""  # the paragraphs so far

    def take(self, nodes: Sequence[Node]) -> None:
        self._has_marked_cells |= any(map(_is_marked_as_an_answer, walk(nodes)))
        cells = (each for each in listings_in(nodes) if each.mode is Mode.CELL)
        self._stubs += [each.code for each in cells if self._is_a_stub(each)]
        self._exercise.prose += self._sorted(nodes)

    def take_answer(self, nodes: Iterable[Node]) -> None:
        self._exercise.has_its_answer = True
        for node in nodes:
            if isinstance(node, Listing):
                self._answer(node)
            elif isinstance(node, Section | Box) and role_of(node) not in (Role.TEST, Role.OUTPUT):
                self.take_answer(node.children)

    def _sorted(self, nodes: Sequence[Node]) -> list[Node]:
        """Return the nodes that belong to the statement."""
        kept: list[Node] = []
        for at, node in enumerate(nodes):
            if isinstance(node, Paragraph) and SOLUTION_TITLE.match(node.text[:100]):
                self._is_answering = True
            if self._is_answering:
                self.take_answer([node])
            elif isinstance(node, Listing):
                kept += self._listing(node, later=nodes[at + 1 : at + 20])
            elif isinstance(node, Box) and node.label and role_of(node) is Role.EXERCISE:
                kept[:0] = self._container(node)  # the task itself, before what led up to it
            elif isinstance(node, Section | Box):
                kept += self._container(node)
            elif self._is_public(node, nodes[at + 1 : at + 2]):
                kept.append(node)
                self._note(node)
        return kept

    def _is_plain(self, cell: Listing) -> bool:
        """Whether it may only set something up or show it: no logic, and no answer before it."""
        return not (
            _CONTROL_FLOW.search(cell.code) or self._exercise.programs or self._exercise.starter
        )

    def _may_fill_the_stubs(self, cell: Listing) -> bool:
        """Beside a cell that is left to the reader, only one that names the same is its answer."""
        wanted = self._asked | {name for code in self._stubs for name in _named_in(code)}
        return not (self._stubs and wanted) or bool(wanted & _named_in(cell.code))

    def _sets_the_task(self, later: Sequence[Node]) -> bool:
        orders = (orders_a_program(node.text) for node in later if isinstance(node, Paragraph))
        return not asks_for_code(self._said) and any(orders)

    def _is_public(self, node: Paragraph | Output, following: Sequence[Node]) -> bool:
        """Text after a solution may explain it, unless it is a hint or asks for the next part."""
        if not self._exercise.programs:
            return True
        if not (isinstance(node, Paragraph) and self._exercise.page.is_notebook):
            return False
        is_answered = any(map(_is_marked_as_an_answer, walk(following)))
        return bool(_HINT.match(node.text)) or (is_answered and asks_for_code(node.text))

    def _note(self, node: Paragraph | Output) -> None:
        if isinstance(node, Paragraph):
            self._said = f"{self._said[-2000:]}\n\n{node.text}"
            self._asked |= names_asked_for(node.text[:2000])

    def _container(self, node: Section | Box) -> list[Node]:
        exercise = self._exercise
        role = role_of(node)
        listings = listings_in(node.children)
        match role:
            case Role.QUIZ:
                exercise.is_a_quiz = True
            case Role.HINT | Role.TEST:
                pass
            case Role.STARTER:
                exercise.starter += listings
            case Role.OUTPUT:
                shown = (Output(n.code) if isinstance(n, Listing) else n for n in node.children)
                return [replace(node, children=self._sorted(list(shown)))]
            case Role.REMOVED:
                self.take_answer(
                    each for each in listings if defined_names(each.code) & self._asked
                )
            case Role.SOLUTION | Role.FOLDED | Role.EXPLANATION:
                self.take_answer(node.children)
            case Role.UNKNOWN if not all(self._is_a_stub(each) for each in listings):
                self.take_answer(node.children)
            case _:
                if not is_known(node):
                    exercise.hold = exercise.hold or Hold.CONCEALED
                return self._opened(node, role)
        return []

    def _opened(self, node: Section | Box, role: Role) -> list[Node]:
        """A container that is a part of the statement. Its title may be the exercise's own."""
        exercise = self._exercise
        is_first = not (self._said or exercise.title)
        if role is Role.EXERCISE or (is_first and isinstance(node, Section)):
            exercise.title = exercise.title or node.title
            exercise.label = (isinstance(node, Box) and node.label) or exercise.label
            return self._sorted(node.children)
        children = self._sorted(node.children)
        return children if role is Role.UNKNOWN else [replace(node, children=children)]

    def _listing(self, listing: Listing, later: Sequence[Node]) -> list[Node]:
        exercise = self._exercise
        is_cell = listing.mode is Mode.CELL and exercise.page.is_notebook
        said_last = self._said.rpartition("\n\n")[2]
        if marked_answer(listing.code):
            self.take_answer([listing])
        elif listing.mode is Mode.EDITOR:
            exercise.starter.append(listing)
            exercise.label = exercise.label or listing.label
        elif not language_of_listing(listing, self._language):
            return [] if exercise.programs else [listing]
        elif self._is_a_stub(listing) or (TO_DO.search(listing.code) and not is_cell):
            exercise.starter.append(listing)
        elif is_cell and is_test_code(listing.code):
            pass
        elif is_cell and self._is_plain(listing) and self._sets_the_task(later):
            return [listing]
        elif is_cell and self._is_plain(listing) and any(map(self._is_a_stub, listings_in(later))):
            exercise.starter.append(listing)
        elif is_cell and not self._has_marked_cells and not only_tries(listing.code, self._asked):
            self.take_answer([listing] if self._may_fill_the_stubs(listing) else [])
        elif exercise.programs:
            pass
        elif _ANNOUNCES_ANSWER.search(said_last[-80:]) and asks_for_code(self._said):
            self.take_answer([listing])
        elif _ANNOUNCES_STARTER.search(said_last) and not only_tries(listing.code, self._asked):
            exercise.starter.append(listing)
        else:
            self._doubt(listing)
            return [listing]
        return []

    def _doubt(self, listing: Listing) -> None:
        """Hold an exercise whose statement may end in its answer, under unknown words."""
        defines_it = defined_names(listing.code) & self._asked
        # Only what is said of it counts: the task itself may have such words by chance.
        said_of_it = self._said.rpartition("\n\n")[2]
        is_unexplained = _CONTROL_FLOW.search(listing.code) and not _POINTS_AT_CODE.search(
            said_of_it
        )
        if defines_it or (is_unexplained and asks_for_code(self._said)):
            self._exercise.hold = self._exercise.hold or Hold.AFTER_EXERCISE

    def _is_a_stub(self, listing: Listing) -> bool:
        language = language_of_listing(listing, self._language)
        return is_stub(listing.code, language or self._language or "python")

    def _answer(self, listing: Listing) -> None:
        exercise = self._exercise
        if marked := marked_answer(listing.code):
            listing = replace(listing, code=marked.solution)
            if marked.starter:
                exercise.starter.append(replace(listing, code=marked.starter))
        language = language_of_listing(listing, self._language)
        if listing.blocks:  # a puzzle is of no use without them, even if they are pseudocode
            language = language or self._language
        if not language or not has_code(listing.code, language):
            return
        if self._is_a_stub(listing):
            if exercise.page.is_notebook and not exercise.starter:  # the students' copy of a cell
                exercise.starter.append(listing)
        elif not is_test_code(listing.code) or (marked and not exercise.programs):
            exercise.programs.append(listing)


def _named_in(code: str) -> set[str]:
    return defined_names(code) | set(re.findall(r"^(\w+) ?=", code, re.MULTILINE))


def _is_marked_as_an_answer(node: Node) -> bool:
    if isinstance(node, Listing):
        return bool(marked_answer(node.code))
    return isinstance(node, Section | Box) and role_of(node) is Role.SOLUTION


def solution_of(exercise: Exercise) -> str:
    """Join a solution's cells, or pick the printed listing that is most likely whole."""
    statement = markdown_of(exercise.prose)[:5000]
    asked = names_asked_for(statement)
    programs = [each for each in exercise.programs if not only_tries(each.code, asked)]
    cells = [each.code for each in programs if each.mode is Mode.CELL]
    if cells:
        # A cell that defines the same names again is a later draft.
        drafts = {frozenset(defined_names(code)) or code: code for code in cells}
        return "\n\n".join(drafts.values())

    def likelihood(listing: Listing) -> tuple[bool, int, int]:
        file = listing.caption.rpartition("/")[2]
        mentions = statement.count(file) if "." in file else 0
        return bool(defined_names(listing.code) & asked), mentions, len(listing.code)

    return max(programs, key=likelihood).code if programs else ""

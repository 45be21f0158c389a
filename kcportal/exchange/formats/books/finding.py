"""Finding a page's examples and exercises, and deciding which students may not see yet."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from kcportal.courses.holds import Hold
from kcportal.exchange.formats.books.answers import number_in
from kcportal.exchange.formats.books.exercises import Parts
from kcportal.exchange.formats.books.finds import Example, Exercise, Find
from kcportal.exchange.formats.books.listings import language_of_listing
from kcportal.exchange.formats.documents.roles import Role, is_known, role_of
from kcportal.exchange.formats.documents.statements import markdown_of
from kcportal.exchange.formats.documents.tree import (
    CHAPTER,
    Box,
    Listing,
    Mode,
    Node,
    Output,
    Page,
    Paragraph,
    Section,
    listings_in,
    walk,
)
from kcportal.exchange.formats.markers import marked_answer
from kcportal.exchange.formats.stubs import is_stub
from kcportal.exchange.formats.titles import plain_title, says_nothing
from kcportal.exchange.formats.wording import (
    EXERCISE_TITLE,
    SOLUTION_TITLE,
    asks_for_code,
    orders_a_program,
)
from recommender.spoilers import defined_names, names_asked_for

_PARAGRAPHS_OF_A_STATEMENT = 2
_LINES_OF_A_FRAGMENT = 3
_CAPTION = re.compile(r"\W*(listing|activecode|example|program) [\d.]+\W*", re.IGNORECASE)
_RUN_IN_HEADING = re.compile(r"\*\*([^*]{1,100})\*\*[.:]?\s*|(\w+ [\d.]+)[.:]\s+")
_ANNOUNCES_OUTPUT = re.compile(r"\b(output|prints?|displays?|results?)\b[^.?]*$", re.IGNORECASE)
_PARTS_OF_AN_EXERCISE = {Role.DETAILS, Role.STARTER, Role.HINT, Role.EXPLANATION, Role.TEST}


@dataclass(frozen=True)
class Context:
    """What the containers around a node say of it."""

    chapter: str
    section: str
    anchor: str = ""
    hold: Hold | None = None
    answer_to: str = ""
    lists_exercises: bool = False


class Finder:
    """Walks a page in reading order."""

    def __init__(self, page: Page, language: str) -> None:
        self.finds: list[Find] = []
        self.passed_over = 0  # listings that are removed from the page, or tests
        self.quizzes = 0
        self._page = page
        self._language = page.language or language
        self._headings = Counter(n.title for n in walk(page.nodes) if isinstance(n, Section))
        # Whether its solutions have boxes of their own, and so no cell in an exercise's box is one.
        self._has_keys = any(getattr(node, "name", "") == "solution" for node in walk(page.nodes))
        self._prose: list[Node] = []  # since the latest heading, listing or exercise
        self._latest: Exercise | None = None
        self._parts: Parts | None = None  # of the latest exercise, while more of it may follow
        self._is_first_after = False  # no program has come since the latest exercise
        self._follows_a_listing = False  # in the same section
        self._cells: Example | None = None  # that a notebook's next cell joins

    def visit(self, nodes: Sequence[Node], context: Context) -> None:
        for node in _with_run_in_headings(nodes):
            match node:
                case Listing() if node.mode is Mode.CELL or not self._page.is_notebook:
                    self._listing(node, context)
                case Paragraph() if _CAPTION.fullmatch(node.text):
                    pass
                case Paragraph() | Listing():
                    self._prose.append(node)
                case Output():
                    self._output(node.text, context)
                case Section() | Box():
                    self._container(node, context)

    def _container(self, node: Section | Box, context: Context) -> None:
        role = role_of(node)
        is_listed = context.lists_exercises and (isinstance(node, Section) or node.name == "item")
        if role is Role.QUIZ:
            self.quizzes += 1
        elif self._parts and role in _PARTS_OF_AN_EXERCISE and self._continues(node):
            self._parts.take([node])
        elif role in (Role.REMOVED, Role.TEST) and isinstance(node, Box):
            self.passed_over += len(listings_in(node.children))
        elif role is Role.SOLUTION:
            self._solution(node, context)
        elif role is Role.EXERCISE or (is_listed and role is Role.PLAIN):
            self._exercise(node, context)
        elif isinstance(node, Section):
            self._section(node, context, lists_exercises=role is Role.EXERCISES)
        elif role in (Role.FOLDED, Role.UNKNOWN, Role.HINT):
            self._concealed(node, context)
        elif role is Role.OUTPUT:
            for child in node.children:
                self._output(
                    child.code if isinstance(child, Listing) else getattr(child, "text", ""),
                    context,
                )
        else:
            self._plain(node, context)

    def _output(self, text: str, context: Context) -> None:
        """Give an example the output that follows it, at once or after a few words that say so."""
        example = self.finds[-1] if self._follows_a_listing else None
        between = markdown_of(self._prose)
        is_its_own = not between or (len(between) < 200 and _ANNOUNCES_OUTPUT.search(between))
        if isinstance(example, Example) and is_its_own and not (example.output or context.hold):
            example.output = text.strip("\n")

    def _continues(self, node: Section | Box) -> bool:
        """Whether it is a further part of the latest exercise, though it stands outside it."""
        return not self._prose and (
            isinstance(node, Box) or bool(self._latest and self._latest.title)
        )

    def _section(self, section: Section, context: Context, lists_exercises: bool = False) -> None:
        title = plain_title(section.title) or context.section
        # "Example" and "Do it like this:" mean something only under their own heading.
        if self._headings[section.title] > 1 or says_nothing(title) or title[-1:] in ("!", ":"):
            title = f"{context.section}: {title.rstrip(':')}" if title != context.section else title
        # Where some subsections are titled as exercises, the others are something else.
        are_titled = any(
            isinstance(each, Section) and role_of(each) is Role.EXERCISE
            for each in section.children
        )
        inner = replace(
            context,
            chapter=title if section.level == CHAPTER else context.chapter,
            section=title,
            anchor=section.label or context.anchor,
            answer_to=section.title if context.hold is Hold.AMONG_ANSWERS else "",
            lists_exercises=lists_exercises and not are_titled,
        )
        is_only_code = len(section.children) <= 2 and len(listings_in(section.children)) == 1
        self._break(keeps_doubt=is_only_code)
        self.visit(section.children, inner)
        self._break()

    def _break(self, *, keeps_doubt: bool = False) -> None:
        self._prose = []
        self._parts = self._cells = None
        self._follows_a_listing = False
        self._is_first_after &= keeps_doubt

    def _plain(self, box: Box, context: Context) -> None:
        is_numbered = box.name == "numbered list"
        if is_numbered and (context.answer_to or (context.lists_exercises and _lists_tasks(box))):
            for number, item in enumerate(box.children, 1):
                self._numbered(item, str(number), context)
        elif any(map(_holds_a_find, walk(box.children))):
            self.visit(box.children, replace(context, lists_exercises=False))
        elif "objectives" not in (box.name, *box.tags):
            self._prose.append(box)

    def _numbered(self, item: Node, number: str, context: Context) -> None:
        """An item in a list of exercises, or of their answers."""
        self.visit([item], replace(context, answer_to=number) if context.answer_to else context)
        if context.lists_exercises and self._latest:
            self._latest.number = self._latest.number or number

    def _concealed(self, box: Box, context: Context) -> None:
        """Right after an exercise it is the solution. Elsewhere all that it holds is held."""
        latest = self._latest
        has_exercises = any(map(_is_an_exercise, walk(box.children)))
        if self._parts and latest and not (latest.programs or has_exercises):
            self._parts.take_answer(box.children)
            return
        outside, cells = self._prose, self._cells
        self._prose, self._cells = list(outside), None
        self.visit(box.children, replace(context, hold=context.hold or Hold.CONCEALED))
        self._prose, self._cells = outside, cells

    def _exercise(self, node: Section | Box, context: Context) -> None:
        if not (node.children or node.title):  # such as a page's list of its exercises
            return
        if not is_known(node):
            context = replace(context, hold=context.hold or Hold.CONCEALED)
        if len(_exercises_in(node.children)) > 1:  # it only gathers them
            if isinstance(node, Section):
                self._section(node, context)
            else:
                self.visit(node.children, replace(context, lists_exercises=False))
            return
        label = node.label if isinstance(node, Box) else ""
        context = replace(context, anchor=node.label or context.anchor)
        self._open(node.children, context, node.title, label)

    def _open(
        self, nodes: Sequence[Node], context: Context, title: str = "", label: str = ""
    ) -> Parts:
        exercise = Exercise(**self._whereabouts(context), title=title, label=label)
        parts = Parts(exercise, self._language, has_marked_cells=bool(label) and self._has_keys)
        if not any(isinstance(node, Paragraph) for node in walk(nodes)) or not nodes:
            parts.take(self._prose[-_PARAGRAPHS_OF_A_STATEMENT:])
        parts.take(nodes)
        exercise.anchor = exercise.label or exercise.anchor
        self.finds.append(exercise)
        self._break()
        self._latest, self._parts = exercise, parts
        self._is_first_after = not exercise.has_its_answer
        return parts

    def _solution(self, node: Section | Box, context: Context) -> None:
        latest = self._latest
        label = node.label if isinstance(node, Box) and node.name == "solution" else ""
        number = number_in(node.title)
        names_another = latest and (
            (label and latest.label and label != latest.label)
            or (number and number_in(latest.title) not in ("", number))
        )
        is_plural = re.search(r"s\b", node.title.partition(" to ")[0])
        are_many = is_plural and any(map(_is_a_heading_or_list, node.children))
        if (
            latest
            and not (names_another or are_many)
            and (self._parts or not latest.has_its_answer)
        ):
            (self._parts or Parts(latest, self._language)).take_answer(node.children)
            self._is_first_after = False
        elif isinstance(node, Box) and not label and self._prose and listings_in(node.children):
            self._open([], context).take_answer(node.children)
        else:
            inner = replace(context, hold=Hold.AMONG_ANSWERS, answer_to=label or node.title or "?")
            if isinstance(node, Section):
                inner = replace(inner, section=plain_title(node.title))
            self._break()
            self.visit(node.children, inner)
            self._break()

    def _listing(self, listing: Listing, context: Context) -> None:
        language = language_of_listing(listing, self._language)
        latest = self._latest
        is_marked = marked_answer(listing.code) and not context.answer_to
        if not language:
            self.passed_over += 1
            self._fragment(listing, context)
        elif (
            self._parts
            and latest
            and not self._prose
            and (is_marked or (not latest.starter and is_stub(listing.code, language)))
        ):
            self._parts.take([listing])
        elif is_marked or (self._is_ordered() and is_stub(listing.code, language)):
            self._open([listing], context)
        else:
            self._example(replace(listing, language=language), context)

    def _fragment(self, listing: Listing, context: Context) -> None:
        """What is no program may be output, or the few lines that a sentence leads up to."""
        if not self._prose:
            return
        self._output(listing.code, context)
        last = self._prose[-1]
        may_be_an_answer = context.hold or self._is_first_after or self._is_ordered()
        is_short = listing.code.count("\n") < _LINES_OF_A_FRAGMENT and not may_be_an_answer
        if is_short and isinstance(last, Paragraph) and last.text.endswith(":"):
            self._prose[-1] = Paragraph(markdown_of([last, listing]))

    def _is_ordered(self) -> bool:
        return orders_a_program(markdown_of(self._prose[-1:]))

    def _example(self, listing: Listing, context: Context) -> None:
        hold = context.hold or self._doubt_about(listing)
        if self._cells and self._cells.hold == hold and not self._is_ordered():
            # Without its cell beside it, a sentence that leads up to one means nothing.
            self._cells.prose += [n for n in self._prose if not markdown_of([n]).endswith(":")]
            self._cells.programs.append(listing)
        else:
            anchor = listing.label or context.anchor
            example = Example(
                **self._whereabouts(replace(context, hold=hold, anchor=anchor)),
                title=listing.caption,
                label=listing.label,
                prose=self._introduction(),
                programs=[listing],
                answer_to=context.answer_to,
            )
            self.finds.append(example)
            self._cells = example if self._page.is_notebook else None
        self._prose = []
        self._parts = None
        self._is_first_after = False
        self._follows_a_listing = True

    def _introduction(self) -> list[Node]:
        """The prose that is about the next listing. What comes right after one is about that."""
        if self._page.is_notebook:
            return list(self._prose)
        is_about_another = self._follows_a_listing and len(self._prose) > 1
        own = self._prose[is_about_another:][-_PARAGRAPHS_OF_A_STATEMENT:]
        is_after_a_figure = len(own) > 1 and markdown_of(own[:1]).startswith("![")
        return own[is_after_a_figure:]

    def _doubt_about(self, listing: Listing) -> Hold | None:
        if self._is_ordered():
            return Hold.KIND
        latest = self._latest
        if not latest or latest.has_its_answer or latest.is_a_quiz:
            return None
        if self._is_first_after and len(markdown_of(self._prose)) < 80:
            return Hold.AFTER_EXERCISE
        asked = names_asked_for(markdown_of(latest.prose)[:5000])
        asked |= {name for each in latest.starter for name in defined_names(each.code)} - _given(
            latest
        )
        return Hold.AFTER_EXERCISE if asked & defined_names(listing.code) else None

    def _whereabouts(self, context: Context) -> dict[str, Any]:
        names = ("chapter", "section", "anchor", "hold")
        return {"page": self._page} | {name: getattr(context, name) for name in names}


def _given(exercise: Exercise) -> set[str]:
    """The names in starter code that is complete, and so only there to be changed or used."""
    complete = (
        e for e in exercise.starter if not is_stub(e.code, language_of_listing(e, "") or "python")
    )
    return {name for each in complete for name in defined_names(each.code)}


def _is_an_exercise(node: Node) -> bool:
    return isinstance(node, Section | Box) and role_of(node) is Role.EXERCISE


def _exercises_in(nodes: Sequence[Node]) -> list[Node]:
    """The outermost exercises among the nodes. The parts of one have no label or number."""
    found: list[Node] = []
    for node in nodes:
        if not isinstance(node, Section | Box):
            continue
        if _is_an_exercise(node) and getattr(node, "name", "") not in ("task", "cell"):
            found += [node, *_exercises_in(node.children)[1:]]
        elif role_of(node) is Role.PLAIN:
            found += _exercises_in(node.children)
    return found


def _holds_a_find(node: Node) -> bool:
    return isinstance(node, Listing | Section) or _is_an_exercise(node)


def _is_a_heading_or_list(node: Node) -> bool:
    return isinstance(node, Section) or getattr(node, "name", "") == "numbered list"


def _announces_a_solution(paragraph: Paragraph) -> bool:
    """Whether it is a label. "The solution to this problem uses a stack, since…" is a lesson."""
    found = SOLUTION_TITLE.match(paragraph.text[:100])
    is_a_sentence = found and found[0][-1].isalpha() and len(paragraph.text) > 80
    return bool(found) and (not is_a_sentence or "exercise" in paragraph.text[:100].casefold())


def _lists_tasks(box: Box) -> bool:
    """Whether a list under "Exercises" has them. It may only explain the terms of a formula."""
    items = [markdown_of([item]) for item in box.children]
    return any(len(item) > 80 or "?" in item or asks_for_code(item) for item in items)


def _only_leads_up(section: Section) -> bool:
    """Whether it is a bare "Exercise" over some prose, to which the next box gives the task."""
    is_prose = all(isinstance(node, Paragraph) for node in section.children)
    is_numbered = any(map(str.isdigit, section.title))
    return is_prose and not is_numbered and role_of(section) is Role.EXERCISE


def _with_run_in_headings(nodes: Sequence[Node]) -> list[Node]:
    """Make a section from a paragraph that opens with "Exercise 3" or "Solution:" onwards."""
    result: list[Node] = []
    opened: Section | None = None
    for node in nodes:
        lead = _RUN_IN_HEADING.match(node.text) if isinstance(node, Paragraph) else None
        if isinstance(node, Paragraph) and lead and EXERCISE_TITLE.match(lead[1] or lead[2]):
            rest = node.text[lead.end() :]
            opened = Section(
                lead[1] or lead[2], level=0, children=[Paragraph(rest)] if rest else []
            )
            result.append(opened)
        elif isinstance(node, Paragraph) and not opened and _announces_a_solution(node):
            opened = Section(node.text[:30].partition(":")[0], level=0)
            result.append(opened)
        elif isinstance(node, Section) or _is_an_exercise(node) or not opened:
            if opened and not opened.children:  # it only announced this one
                result.remove(opened)
            elif opened and isinstance(node, Box) and _only_leads_up(opened):
                result.remove(opened)
                node = replace(node, children=opened.children + node.children)
            opened = None
            result.append(node)
        else:
            opened.children.append(node)
    return result

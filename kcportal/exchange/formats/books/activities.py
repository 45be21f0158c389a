"""From what was found on a book's pages to the fields of activities."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from kcportal.exchange.formats.books.exercises import solution_of
from kcportal.exchange.formats.books.finds import Example, Exercise, Find
from kcportal.exchange.formats.books.listings import language_of_listing, teaches_something
from kcportal.exchange.formats.documents.statements import markdown_of
from kcportal.exchange.formats.documents.tree import Page, listings_in
from kcportal.exchange.formats.items import QUESTIONS, Item, Skip
from kcportal.exchange.formats.markers import without_highlights
from kcportal.exchange.formats.stubs import TO_DO, has_code, is_a_program, is_stub
from kcportal.exchange.formats.titles import exercise_title, plain_title
from kcportal.exchange.formats.wording import is_a_question
from recommender.spoilers import defined_names

_SET_UP = re.compile(r"\s*(#|import |from |$)")
_CHANGES_THE_ONE_ABOVE = re.compile(
    r"\b(replac|chang|modif|insert|add|rewrit)\w* [^.]{0,60}"
    r"\b(lines? \d|above\b|previous\b)[^.]*:$",
    re.IGNORECASE,
)
_SHARE_OF_A_DRAFT = 0.6
_DRAFTS_LOOKED_BACK = 5


class Writer:
    """Writes the finds of one page as items, each with an id of its own."""

    def __init__(self, page: Page, language: str, brought_back: Collection[str]) -> None:
        self.passed_over = 0
        self._page = page
        self._language = page.language or language
        self._brought_back = brought_back
        self._names = Counter[str]()
        self._shown = set[str]()
        self._examples: list[dict[str, Any]] = []

    def items(self, finds: Sequence[Find]) -> Iterator[Item | Skip]:
        for find in finds:
            if isinstance(find, Exercise):
                yield self._challenge(find)
            elif isinstance(find, Example) and (item := self._example(find)):
                yield item

    def _example(self, example: Example) -> Item | None:
        language = example.programs[0].language
        code = without_highlights("\n\n".join(each.code for each in example.programs))
        is_set_up = all(map(_SET_UP.match, code.split("\n")))
        is_worth_it = not is_set_up if self._page.is_notebook else teaches_something(code, language)
        if not is_worth_it or "".join(code.split()) in self._shown:
            self.passed_over += len(example.programs)
            return None
        self._shown.add("".join(code.split()))
        fields = {
            "title": plain_title(example.title) or example.section,
            "kind": "example",
            "statement": markdown_of(example.prose),
            "code": code,
            "language": language,
            "output": example.output
            or "\n".join(filter(None, (p.output for p in example.programs))),
        }
        item = self._item(example, example.label or example.section, fields)
        self._join_series(item.fields)  # type: ignore[arg-type]
        return item

    def _join_series(self, fields: dict[str, Any]) -> None:
        """A listing that repeats most of a recent one, or defines the same again, continues it.

        So does one that is announced as a change to the listing above it.
        """
        is_a_change = _CHANGES_THE_ONE_ABOVE.search(fields["statement"][-300:])
        lines, names = _lines_of(fields["code"]), defined_names(fields["code"])
        for earlier in reversed(self._examples[-_DRAFTS_LOOKED_BACK:]):
            theirs = _lines_of(earlier["code"])
            shared = len(lines & theirs)
            is_a_draft = shared > 1 and shared >= _SHARE_OF_A_DRAFT * min(len(lines), len(theirs))
            is_redefined = (
                names & defined_names(earlier["code"]) and earlier["section"] == fields["section"]
            )
            continues = is_a_draft or is_redefined or is_a_change
            if earlier["language"] == fields["language"] and continues:
                fields["series"] = earlier["series"] = earlier["series"] or earlier["id"]
                break
        self._examples.append(fields)

    def _challenge(self, exercise: Exercise) -> Item | Skip:
        listings = [*exercise.programs, *exercise.starter, *listings_in(exercise.prose)]
        languages = (language_of_listing(each, self._language) for each in listings)
        language = next(filter(None, languages), self._language)
        statement = without_highlights(markdown_of(exercise.prose))
        code = without_highlights(solution_of(exercise))
        given = [
            each.code for each in exercise.starter if has_code(each.code, language or "python")
        ]
        starter = without_highlights("\n\n".join(given))
        title = exercise_title(exercise.title, statement, exercise.section, starter)
        fields: dict[str, Any] = {"title": title, "statement": statement, "language": language}
        fields["blocks"] = list(next((p.blocks for p in exercise.programs if p.blocks), ()))
        name = exercise.label or plain_title(exercise.title) or f"{exercise.section} exercise"
        item = self._item(
            exercise, name, fields | {"kind": "challenge", "code": code, "starter": starter}
        )
        if item.fields["id"] in self._brought_back or (code and not exercise.is_a_quiz):
            return item
        is_a_stub = starter and (TO_DO.search(starter) or is_stub(starter, language))
        if is_a_stub or not (exercise.is_a_quiz or is_a_question(statement)):
            if statement or starter.count("\n") > 1 or defined_names(starter):
                return item
            reason = "It has neither a task nor a solution, as in a student's copy."
            return Skip(item.source, reason, symptom=QUESTIONS)
        if not exercise.is_a_quiz and starter and is_a_program(starter, language):
            about = {"title": plain_title(exercise.title) or exercise.section, "kind": "example"}
            return item._replace(fields={**item.fields, **about, "code": starter, "starter": ""})
        reason = "It is a question, and asks for no program."
        return Skip(f"{item.source}, {title}", reason, item.fields["id"], QUESTIONS)

    def _item(self, find: Find, name: str, fields: dict[str, Any]) -> Item:
        slug = slug_of(name)[:80]
        self._names[slug] += 1
        slug += f"~{self._names[slug]}" if self._names[slug] > 1 else ""
        fields |= {"id": f"{self._page.path}#{slug}", "section": find.section, "series": ""}
        fields["anchor"] = find.anchor or slug_of(find.section)
        if find.chapter:
            fields["topic"] = find.chapter
        if find.hold:
            fields["doubt"] = find.hold
        return Item(slug, fields)


def slug_of(name: str) -> str:
    words = re.sub(r"[^\w\s-]", "", unicodedata.normalize("NFKC", name).lower())
    return re.sub(r"[-\s]+", "-", words).strip("-_")


def _lines_of(code: str) -> set[str]:
    """The lines that tell one program from another."""
    lines = ("".join(line.split()) for line in code.split("\n"))
    common = (
        "import",
        "from",
        "#include",
        "using",
        "publicstaticvoidmain",
        "intmain",
        "publicclass",
    )
    return {line for line in lines if len(line) > 5 and not line.startswith(common)}

"""Books, notebooks and folders of exercises: from their pages to activities."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import PurePosixPath

from kcportal.common.errors import Refused
from kcportal.common.text import counted, listed
from kcportal.courses.holds import Hold
from kcportal.exchange.formats import pairs
from kcportal.exchange.formats.books import answers
from kcportal.exchange.formats.books.activities import Writer
from kcportal.exchange.formats.books.addresses import address_of
from kcportal.exchange.formats.books.exercises import solution_of
from kcportal.exchange.formats.books.finding import Context, Finder
from kcportal.exchange.formats.books.finds import Example, Exercise, Find
from kcportal.exchange.formats.books.listings import language_of_book
from kcportal.exchange.formats.books.shelf import Shelf
from kcportal.exchange.formats.books.topics import chapters_of
from kcportal.exchange.formats.documents.includes import Files, text_of
from kcportal.exchange.formats.documents.tree import Box, Listing, Mode, Node, Page, Section
from kcportal.exchange.formats.items import Item, Skip
from kcportal.exchange.formats.layout import kind_of, readable
from kcportal.exchange.formats.source import language_of_file
from kcportal.exchange.formats.titles import plain_title
from kcportal.exchange.formats.wording import names_a_solution
from recommender.model import Progress
from recommender.syntax import BY_SUFFIX


class Book:
    """All the prose of an upload. `paths` are the files that it has dealt with."""

    def __init__(self, files: Files, brought_back: Collection[str], progress: Progress) -> None:
        self._files = files
        self._brought_back = brought_back
        self._shelf = Shelf(files, brought_back, progress)
        self.paths = self._shelf.paths
        self.language = language_of_book(self._shelf.pages)
        self._starters = pairs.starters_of(page.path for page in self._shelf.pages)
        self._finders = {page.path: self._finder(page) for page in self._shelf.pages}
        self._finds: dict[PurePosixPath, list[Find]] = defaultdict(list)
        self._pair_answers()
        loose = [page for page in self._shelf.loose if self._finds[page.path]]
        for path, chapter in chapters_of(loose, self._shelf).items():
            for find in self._finds[path]:
                find.chapter = chapter

    def _finder(self, page: Page) -> Finder:
        section = plain_title(page.title) or readable(page.path.stem)
        context = Context(page.chapter, section)
        if self._is_among_answers(page.path):
            context = Context(
                page.chapter, section, hold=Hold.AMONG_ANSWERS, answer_to=page.path.stem
            )
        finder = Finder(page, self.language)
        finder.visit(page.nodes, context)
        has_exercises = any(isinstance(find, Exercise) for find in finder.finds)
        names_exercises = any(
            isinstance(f, Exercise) and (f.title or f.label) for f in finder.finds
        )
        if pairs.is_one_of_a_pair_by_name(page.path) and page.is_notebook and not has_exercises:
            finder = Finder(page, self.language)  # `sum_solution` is about one problem
            finder.visit([Box("exercise", children=page.nodes)], context)
        elif not (names_exercises or context.hold) and _is_a_worksheet(page):
            finder = Finder(page, self.language)
            finder.visit(_tasks_of(page), replace(context, lists_exercises=True))
        return finder

    def _is_among_answers(self, path: PurePosixPath) -> bool:
        """Whether a page's path says so. A folder that holds the whole book says nothing."""
        if path in self._starters or path in self._shelf.folders:
            return False
        if names_a_solution(path.stem):
            return not pairs.is_one_of_a_pair_by_name(path) or path.suffix != ".ipynb"
        pages = self._shelf.pages
        return any(
            sum(page.path.is_relative_to(folder) for page in pages) < 0.75 * len(pages)
            for folder in path.parents
            if names_a_solution(folder.name)
        )

    def _pair_answers(self) -> None:
        finds = [find for finder in self._finders.values() for find in finder.finds]
        exercises = [find for find in finds if isinstance(find, Exercise)]
        asked = {key for exercise in exercises for key in answers.asked_by(exercise)}
        in_files = list(self._answers_in_files(asked)) if exercises else []
        rest = answers.paired([*finds, *in_files])
        self.paths |= {find.page.path for find in {*in_files} - {*rest}}
        for find in rest:
            self._finds[find.page.path].append(find)

    def _answers_in_files(self, asked: Collection[tuple[str, ...]]) -> Iterator[Example]:
        """The programs whose paths speak of a solution, or name what an exercise asks for."""
        for path, file in self._files.items():
            is_an_answer = answers.key_of(path, path.stem) in asked or names_a_solution(str(path))
            if file.suffix in BY_SUFFIX and path not in self.paths and is_an_answer:
                with suppress(Refused):
                    code = text_of(file).strip("\n")
                    language = language_of_file(file.suffix, code)
                    listing = Listing(code, language, caption=str(path), mode=Mode.EDITOR)
                    yield Example(
                        page=Page(path, []),
                        chapter="",
                        section="",
                        programs=[listing],
                        hold=Hold.AMONG_ANSWERS,
                        answer_to=_exercise_named_by(path),
                    )

    def chapter_of(self, program: PurePosixPath) -> str:
        """The chapter whose page a program's folder is named after, or whose number it has."""
        number = answers.number_in(program.stem).partition(".")[0]
        is_numbered = program.stem[:1].isdigit()
        return self._chapters.get(program.parent.name) or (
            self._chapters.get(number, "") if is_numbered else ""
        )

    @cached_property
    def _chapters(self) -> dict[str, str]:
        firsts = (finds[0] for finds in self._finds.values() if finds)
        by_name = {find.page.path.stem: find.chapter for find in firsts if find.chapter}
        by_number = {answers.number_in(name): each for name, each in by_name.items()}
        return (by_number if len(by_number) > len(by_name) / 2 else {}) | by_name

    def items(self) -> Iterator[tuple[PurePosixPath, Item | Skip]]:
        pages = {page.path: page for page in self._shelf.pages}
        handouts = set(self._starters.values())
        for path, page in pages.items():
            if path in handouts:
                continue
            found = list(self._items_of(page))
            if path in self._starters:
                found = list(pairs.paired(found, self._items_of(pages[self._starters[path]])))
            if not found and not self._finders[path].finds:
                found = [Skip("", "It has no program.")]
            yield from ((path, each) for each in found)
        yield from ((PurePosixPath(), skip) for skip in self._shelf.skipped)

    def _items_of(self, page: Page) -> Iterator[Item | Skip]:
        writer = Writer(page, self.language, self._brought_back)
        address = address_of(page, self._files)
        for each in list(writer.items(self._finds[page.path])):
            yield (
                each._replace(fields={**each.fields, "address": address})
                if isinstance(each, Item)
                else each
            )
        finder = self._finders[page.path]
        if passed_over := finder.passed_over + writer.passed_over:
            reason = "Output, tests, fragments, repeats and what the page removes are left out."
            yield Skip(counted(passed_over, "listing"), reason)
        if unused := list(self._unused_answers(page)):
            yield Skip(listed(unused), "Another file is taken as that exercise's solution.")
        if finder.quizzes:
            yield Skip(counted(finder.quizzes, "quiz question"), "They ask for no program.")
        if folder := self._shelf.folders.get(page.path):
            used = {folder.statement, *folder.solutions, *folder.starters}
            if others := [p for p in folder.files if p not in used and p.suffix in BY_SUFFIX]:
                yield Skip(listed(others), "They test or prepare the exercise.")

    def _unused_answers(self, page: Page) -> Iterator[str]:
        for find in self._finds[page.path]:
            if isinstance(find, Exercise) and len(find.programs) > 1:
                taken = solution_of(find)
                unused = (each for each in find.programs if each.code != taken)
                yield from (
                    each.caption for each in unused if each.mode is Mode.EDITOR and each.caption
                )


def _exercise_named_by(answer: PurePosixPath) -> str:
    """An answer's own name, unless it is one of the files in a folder such as `solutions/7_11`."""
    numbered = (name for name in answer.parent.parts if re.fullmatch(r"\D{0,9}\d+[._-]\d+", name))
    return next(numbered, answer.stem)


def _is_a_worksheet(page: Page) -> bool:
    return "challenge" in (kind_of(page.path.stem), kind_of(page.path.parent.name))


def _tasks_of(worksheet: Page) -> list[Node]:
    """Return an exercise's nodes, without its own heading if its tasks have headings."""
    match worksheet.nodes:
        case [Section(children=nodes)] if sum(isinstance(node, Section) for node in nodes) > 1:
            return nodes
    return worksheet.nodes

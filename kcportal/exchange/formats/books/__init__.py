"""Books, notebooks and folders of exercises: from their pages to activities."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from kcportal.common.errors import Refused
from kcportal.common.text import counted, listed
from kcportal.courses.holds import Hold
from kcportal.exchange.formats import pairs
from kcportal.exchange.formats.books import answers
from kcportal.exchange.formats.books.activities import Writer
from kcportal.exchange.formats.books.addresses import address_of
from kcportal.exchange.formats.books.finding import Context, Finder
from kcportal.exchange.formats.books.finds import Example, Exercise, Find
from kcportal.exchange.formats.books.folders import folder_of
from kcportal.exchange.formats.books.listings import language_of_book
from kcportal.exchange.formats.books.shelf import Shelf
from kcportal.exchange.formats.documents.includes import Files, text_of
from kcportal.exchange.formats.documents.tree import Box, Listing, Mode, Page
from kcportal.exchange.formats.items import Item, Skip
from kcportal.exchange.formats.layout import Hints, readable
from kcportal.exchange.formats.source import language_of_file
from kcportal.exchange.formats.titles import plain_title
from kcportal.exchange.formats.wording import names_a_solution
from recommender.model import Progress
from recommender.syntax import BY_SUFFIX

_FEWEST_CHAPTERS = 3  # notebooks in one folder, from which each is a chapter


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
        self._name_chapters()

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
        if pairs.is_one_of_a_pair_by_name(page.path) and page.is_notebook and not has_exercises:
            finder = Finder(page, self.language)  # `sum_solution` is about one problem
            finder.visit([Box("exercise", children=page.nodes)], context)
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
        in_files = list(self._answers_in_files()) if finds else []
        rest = answers.paired([*finds, *in_files])
        self.paths |= {find.page.path for find in {*in_files} - {*rest}}
        for find in rest:
            self._finds[find.page.path].append(find)

    def _answers_in_files(self) -> Iterator[Example]:
        for path, file in self._files.items():
            if file.suffix in BY_SUFFIX and path not in self.paths and names_a_solution(str(path)):
                with suppress(Refused):
                    code = text_of(file).strip("\n")
                    listing = Listing(code, language_of_file(file.suffix, code), mode=Mode.EDITOR)
                    yield Example(
                        page=Page(path, []),
                        chapter="",
                        section="",
                        programs=[listing],
                        hold=Hold.AMONG_ANSWERS,
                        answer_to=path.stem,
                    )

    def _name_chapters(self) -> None:
        """Give the loose pages their chapters: their folders, or else themselves."""
        pages = [page for page in self._shelf.loose if self._finds[page.path]]
        places = {page.path: self._place_of(page.path) for page in pages}
        hints = Hints(list(places.values()), has_parts=True)
        titles = {
            page.path.parent: plain_title(page.title)
            for page in self._shelf.loose
            if page.path.stem.casefold() in ("index", "_index")
        }
        notebooks = sum(page.is_notebook for page in pages)
        main_folder = _folder_of_the_book(list(places.values()))
        for page in pages:
            place = places[page.path]
            is_by_itself = not page.is_notebook or notebooks >= _FEWEST_CHAPTERS
            is_loose = place.parent == main_folder or not hints.is_in_a_topic(place)
            if is_by_itself and is_loose and page.path not in self._shelf.folders:
                chapter = plain_title(page.title) or readable(page.path.stem)
            else:
                chapter = titles.get(hints.folder_of(place)) or hints.topic_of(place)
            for find in self._finds[page.path]:
                find.chapter = chapter

    def _place_of(self, path: PurePosixPath) -> PurePosixPath:
        """Where a page stands among the folders. One with a folder to itself stands for that."""
        is_its_folder = path in self._shelf.folders or path.parent.name == "description"
        return folder_of(path) if is_its_folder and folder_of(path).name else path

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
        if finder.quizzes:
            yield Skip(counted(finder.quizzes, "quiz question"), "They ask for no program.")
        if folder := self._shelf.folders.get(page.path):
            used = {folder.statement, *folder.solutions, *folder.starters}
            if others := [p for p in folder.files if p not in used and p.suffix in BY_SUFFIX]:
                yield Skip(listed(others), "They test or prepare the exercise.")


def _folder_of_the_book(pages: Sequence[PurePosixPath]) -> PurePosixPath | None:
    """The folder that has nearly all the pages, where the others have only extras."""
    for folder, size in Counter(page.parent for page in pages).most_common(1):
        is_numbered = any(map(str.isdigit, folder.name))  # as one week among others is
        if size >= max(2 * _FEWEST_CHAPTERS, 0.75 * len(pages)) and not is_numbered:
            return folder
    return None

"""The chapters of pages that no table of contents lists: their folders, or else themselves."""

from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath

from kcportal.common.sheets import words_of
from kcportal.exchange.formats.books.folders import folder_of
from kcportal.exchange.formats.books.shelf import Shelf
from kcportal.exchange.formats.documents.tree import Page
from kcportal.exchange.formats.layout import Hints, readable
from kcportal.exchange.formats.titles import plain_title
from kcportal.exchange.formats.wording import kind_named

_FEWEST_CHAPTERS = 3  # notebooks in one folder, from which each is a chapter
_PAGES_OF_A_COURSE = 12  # in one or two folders, which then are no chapters


def chapters_of(pages: Sequence[Page], shelf: Shelf) -> dict[PurePosixPath, str]:
    places = {page.path: _place_of(page.path, shelf) for page in pages}
    hints = Hints(list(places.values()), has_parts=True)
    fronts = (page for page in shelf.loose if page.path.stem.casefold() in ("index", "_index"))
    titles = {page.path.parent: plain_title(page.title) for page in fronts}
    main_folder = _folder_of_the_book(list(places.values()))
    has_few_folders = len(set(map(hints.folder_of, places.values()))) < _FEWEST_CHAPTERS
    is_flat = has_few_folders and len(pages) >= _PAGES_OF_A_COURSE
    notebooks = sum(page.is_notebook for page in pages)
    lessons = {_subject_of(page): _title_of(page) for page in pages if not _is_practice(page)}

    def chapter_of(page: Page) -> str:
        place = places[page.path]
        is_by_itself = not page.is_notebook or notebooks >= _FEWEST_CHAPTERS
        is_loose = is_flat or place.parent == main_folder or not hints.is_in_a_topic(place)
        if not (is_by_itself and is_loose) or page.path in shelf.folders:
            return titles.get(hints.folder_of(place)) or hints.topic_of(place)
        if _is_practice(page) and (subject := _subject_of(page)).strip("0123456789 "):
            return lessons.get(subject) or readable(subject)
        return _title_of(page)

    return {page.path: chapter_of(page) for page in pages}


def _title_of(page: Page) -> str:
    return plain_title(page.title) or readable(page.path.stem)


def _is_practice(page: Page) -> bool:
    return kind_named(page.path.stem) == "challenge"


def _subject_of(page: Page) -> str:
    """What `04_lists` and `04_lists_exercise` have in common."""
    return " ".join(word for word in words_of(page.path.stem) if not kind_named(word))


def _place_of(path: PurePosixPath, shelf: Shelf) -> PurePosixPath:
    """Where a page stands among the folders. One with a folder to itself stands for that."""
    is_its_folder = path in shelf.folders or path.parent.name == "description"
    return folder_of(path) if is_its_folder and folder_of(path).name else path


def _folder_of_the_book(pages: Sequence[PurePosixPath]) -> PurePosixPath | None:
    """The folder that has nearly all the pages, where the others have only extras."""
    for folder, size in Counter(page.parent for page in pages).most_common(1):
        is_numbered = any(map(str.isdigit, folder.name))  # as one week among others is
        if size >= max(2 * _FEWEST_CHAPTERS, 0.75 * len(pages)) and not is_numbered:
            return folder
    return None

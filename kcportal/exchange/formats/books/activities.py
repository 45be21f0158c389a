"""From a page's blocks to activities: listings are examples, and exercises challenges."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from django.utils.text import slugify

from kcportal.common.text import counted
from kcportal.courses.activities import language_of
from kcportal.courses.markings import squeezed
from kcportal.exchange.formats.books.blocks import Heading, Listing, Page, Prose
from kcportal.exchange.formats.books.exercises import Exercise, with_exercises
from kcportal.exchange.formats.layout import readable
from kcportal.exchange.records import Item, Skip
from kcportal.exchange.stubs import is_broken
from kcportal.exchange.titles import exercise_title, plain_title
from recommender.syntax import language_named, parse
from recommender.syntax.tree import Assign, Call, Compound

_FEWEST_NODES = 10
_PARAGRAPHS_OF_A_STATEMENT = 2
_CONSOLE = re.compile(r"\s*(>>>|\$ |In \[|jshell>)")
_QUIZ = re.compile(r"\A(what|which|why)\b|^(- )?\[[ x]\] ", re.IGNORECASE | re.MULTILINE)
_LABEL = re.compile(r"(listing|activecode|example|program) [\d.]+:?", re.IGNORECASE)


def language_of_book(pages: Iterable[Page]) -> str:
    """The language that most listings declare, or else that the longest seem to be in."""
    listings = [block for page in pages for block in page.blocks if isinstance(block, Listing)]
    votes = Counter(known.name for each in listings if (known := language_named(each.language)))
    if not votes:
        unnamed = sorted((each.code[:5000] for each in listings if not each.language), key=len)
        votes.update(map(language_of, unnamed[-9:]))
    return max(votes, key=votes.__getitem__, default="")


def activities_of(page: Page, language: str) -> Iterator[Item | Skip]:
    heading = readable(page.path.stem)
    prose = list[str]()
    shown = set()
    passed_over = 0
    names = Names(page)
    for part in with_exercises(page.blocks):
        match part:
            case Heading(text=text):
                heading = plain_title(text)
                prose = []
            case Prose(text=text) if not _LABEL.fullmatch(text):
                prose.append(text)
            case Exercise():
                if not any(isinstance(each, Prose) and each.text for each in part.asked):
                    part.asked[:0] = map(Prose, prose[-_PARAGRAPHS_OF_A_STATEMENT:])
                yield challenge_of(part, heading, language, names)
                prose = []
            case Listing(code=code):
                own_language = _language_of_listing(part, language)
                if own_language and squeezed(code) not in shown:
                    shown.add(squeezed(code))
                    fields = {
                        "title": plain_title(part.caption) or heading,
                        "kind": "example",
                        "statement": "\n\n".join(prose[-_PARAGRAPHS_OF_A_STATEMENT:]),
                        "code": code,
                        "language": own_language,
                    }
                    yield names.item(part.name or heading, fields)
                else:
                    passed_over += 1
                prose = []
    if passed_over:
        yield Skip(counted(passed_over, "listing"), "Output, fragments and repeats are left out.")


def challenge_of(exercise: Exercise, heading: str, language: str, names: "Names") -> Item | Skip:
    listings = [*(exercise.solution or []), *exercise.asked]
    declared = (language_named(each.language) for each in listings if isinstance(each, Listing))
    language = next((each.name for each in declared if each), language)
    parts = exercise.parts(language or "python")
    title = exercise_title(exercise.title, parts["statement"]) or heading
    if not (parts["code"] or parts["starter"]) and _QUIZ.search(parts["statement"]):
        return Skip(title, "It is a question, and asks for no program.")
    return names.item(
        exercise.name or exercise.title or f"{heading} exercise",
        {**parts, "title": title, "kind": "challenge", "language": language},
    )


class Names:
    """Gives each activity of a page an id of its own."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._used = Counter[str]()

    def item(self, name: str, fields: dict[str, Any]) -> Item:
        slug = slugify(name, allow_unicode=True)[:80]
        self._used[slug] += 1
        slug += f"~{self._used[slug]}" if self._used[slug] > 1 else ""
        chapter = {"topic": self._page.chapter} if self._page.chapter else {}
        return Item(slug, {**fields, **chapter, "id": f"{self._page.path}#{slug}"})


def _language_of_listing(listing: Listing, usual: str) -> str | None:
    """A listing's language.

    None for console output, broken code, and fragments too small to teach.
    """
    language = language_named(listing.language or usual)
    lines = [line for line in listing.code.split("\n") if line.strip()]
    if not language or len(lines) < 2 or _CONSOLE.match(listing.code):
        return None
    if is_broken(listing.code, language.name):
        return None
    nodes = list(parse(listing.code, language.name).body.walk())
    acts = any(isinstance(node, Assign | Call | Compound) for node in nodes)
    acts &= any(map(str.isalpha, listing.code))
    return language.name if acts and len(nodes) >= _FEWEST_NODES else None

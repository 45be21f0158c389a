"""Which listings are programs, and in which language."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from kcportal.common.errors import Refused
from kcportal.courses.programs import language_of
from kcportal.exchange.formats.documents.tree import Listing, Page, listings_in
from kcportal.exchange.formats.markers import without_highlights
from kcportal.exchange.formats.stubs import TO_DO, is_a_program
from recommender.syntax import LANGUAGES, language_named

_CONSOLE = re.compile(r"\s*(>>>|\$ |In \[|jshell>|Traceback)")
_FEWEST_NODES = 10


def language_of_book(pages: Iterable[Page]) -> str:
    """The language that most listings declare, or else that the longest seem to be in."""
    listings = [(page, each) for page in pages for each in listings_in(page.nodes)]
    declared = (language_named(each.language or page.language) for page, each in listings)
    votes = Counter(language.name for language in declared if language)
    if votes.total() < len(listings) / 10:
        unnamed = sorted((each.code[:5000] for _, each in listings if not each.language), key=len)
        votes.update(map(_guessed, unnamed[-25:]))
    return max(votes, key=votes.__getitem__, default="")


def language_of_listing(listing: Listing, usual: str) -> str | None:
    """A listing's language. None for output, a console session or a language that is not read."""
    if _CONSOLE.match(listing.code):
        return None
    if listing.language:
        declared = language_named(listing.language)
        return declared.name if declared else None
    return _undeclared(without_highlights(listing.code), usual or "python")


def teaches_something(code: str, language: str) -> bool:
    lines = [line for line in code.split("\n") if line.strip()]
    return len(lines) > 1 and is_a_program(code, language, _FEWEST_NODES)


@lru_cache(maxsize=64)
def _undeclared(code: str, usual: str) -> str | None:
    if is_a_program(code, usual) or TO_DO.search(code) or "____" in code:
        return usual
    other = _guessed(code)
    has_telltales = re.search(LANGUAGES[other].telltales, code, re.MULTILINE)
    return other if has_telltales and is_a_program(code, other) else None


def _guessed(code: str) -> str:
    try:
        return language_of(code)
    except Refused:
        return "python"

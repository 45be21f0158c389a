"""Pages that are in an upload twice: translated, or as a copy without its code."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import PurePosixPath

from kcportal.exchange.formats.documents.tree import Page, Paragraph, listings_in, walk
from kcportal.exchange.formats.items import Skip
from kcportal.exchange.formats.pairs import starters_of

_LANGUAGES = "en de fr es it nl pt ru zh ja ko pl fi sv da nb tr uk ar he hi vi fa ro hu el".split()
_LANGUAGE = re.compile(rf"(?:(?<=[/._])|^)({'|'.join(_LANGUAGES)})(?:[-_][A-Za-z]{{2,4}})?[/.]")
_SHARE_OF_A_REPEAT = 0.6
_FEWEST_PARAGRAPHS = 3


def translations_among(paths: Collection[PurePosixPath]) -> Iterator[tuple[PurePosixPath, Skip]]:
    """The files whose paths differ from another's only by a language. English, or none, stays."""
    editions = defaultdict(list)
    for path in paths:
        language = "".join(_LANGUAGE.findall(str(path))[:1])
        rank = _LANGUAGES.index(language) if language else -1
        editions[_LANGUAGE.sub("", str(path))].append((rank, language, path))
    for (_, kept, original), *others in map(sorted, editions.values()):
        for _, language, path in others:
            originals = f"“{kept}” ones" if kept else "others"
            symptom = f"The “{language}” files are a translation of the {originals}"
            yield path, Skip(str(path), f"It is a translation of {original}.", str(path), symptom)


def repeats_among(
    pages: Sequence[Page], loose: Collection[PurePosixPath]
) -> Iterator[tuple[PurePosixPath, Skip]]:
    """The pages that repeat the prose of a namesake. A handout is no repeat.

    The edition with a table of contents stays, or else the one with the most code.
    """
    pairs = starters_of(page.path for page in pages)
    in_pairs = {*pairs, *pairs.values()}
    namesakes = defaultdict(list)
    fullness = Counter[str]()
    for page in pages:
        if page.path not in in_pairs:
            namesakes[page.path.stem].append(page)
            fullness[_edition_of(page.path)] += sum(len(e.code) for e in listings_in(page.nodes))
    for group in (group for group in namesakes.values() if len(group) > 1):
        first_with: dict[str, PurePosixPath] = {}  # by paragraph
        group.sort(key=lambda each: (each.path in loose, -fullness[_edition_of(each.path)]))
        for page in group:
            path, openings = page.path, _openings_in(page)
            earlier = [first_with[text] for text in openings if text in first_with]
            if len(earlier) >= max(_FEWEST_PARAGRAPHS, _SHARE_OF_A_REPEAT * len(openings)):
                symptom = f"{_edition_of(path)} repeats {_edition_of(earlier[0])}"
                yield path, Skip(str(path), f"It repeats {earlier[0]}.", str(path), symptom)
            else:
                first_with |= dict.fromkeys(openings, path)


def _edition_of(path: PurePosixPath) -> str:
    return str(path.with_name(f"*{path.suffix}"))


def _openings_in(page: Page) -> set[str]:
    """The first letters of each paragraph, which are the same in any format."""
    texts = (node.text[:300] for node in walk(page.nodes) if isinstance(node, Paragraph))
    return {re.sub(r"[\W_]+", "", text)[:60] for text in texts}

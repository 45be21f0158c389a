"""Pages that are in an upload twice: translated, or as a copy without its code."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import PurePosixPath

from kcportal.exchange.formats.documents.tree import Page, Paragraph, listings_in, walk
from kcportal.exchange.formats.items import Skip
from kcportal.exchange.formats.pairs import starters_of

_LANGUAGES = "en de fr es it nl pt ru zh ja ko pl fi sv da nb tr uk ar he hi vi fa ro hu el".split()
_LANGUAGE = re.compile(rf"(?:(?<=[/._])|^)({'|'.join(_LANGUAGES)})(?:[-_][A-Za-z]{{2,4}})?[/.]")
_SHARE_OF_A_REPEAT = 0.7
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


def repeats_among(pages: Sequence[Page]) -> Iterator[tuple[PurePosixPath, Skip]]:
    """The pages that repeat the prose of a namesake with more code. A handout is no repeat."""
    pairs = starters_of(page.path for page in pages)
    in_pairs = {*pairs, *pairs.values()}
    namesakes = defaultdict(list)
    for page in pages:
        if page.path not in in_pairs:
            namesakes[page.path.stem].append(page)
    for group in (group for group in namesakes.values() if len(group) > 1):
        first_with: dict[str, Page] = {}  # by paragraph
        for page in sorted(group, key=_size_of_code, reverse=True):
            texts = {node.text for node in walk(page.nodes) if isinstance(node, Paragraph)}
            earlier = [first_with[text] for text in texts if text in first_with]
            if len(earlier) >= max(_FEWEST_PARAGRAPHS, _SHARE_OF_A_REPEAT * len(texts)):
                original = earlier[0].path
                symptom = f"{page.path.parent}/ repeats {original.parent}/"
                yield (
                    page.path,
                    Skip(str(page.path), f"It repeats {original}.", str(page.path), symptom),
                )
            else:
                first_with |= dict.fromkeys(texts, page)


def _size_of_code(page: Page) -> int:
    return sum(len(each.code) for each in listings_in(page.nodes))

"""A name for a discovered plan, from its code and the words around its occurrences."""

from collections import Counter
from collections.abc import Sequence
from math import log
from textwrap import shorten
from typing import NamedTuple

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from recommender.model import Document
from recommender.patterns.wording import words
from recommender.syntax.source import split_lines
from recommender.syntax.tree import Call, Import, Node

_FILLERS = ENGLISH_STOP_WORDS | set(
    "untitled main init self write function program example exercise called named using use takes "
    "returns value values result python java".split()
)
_CALLS_NAMED = 3
_LONGEST_CODE = 60


class Site(NamedTuple):
    """A program that shows the plan, and the nodes at which it does."""

    document: Document
    nodes: list[Node]

    @staticmethod
    def words_about(document: Document) -> set[str]:
        """The words of a program's title, and of what it imports and defines."""
        names = [document.title]
        for node in document.tree.body.statements:
            names += node.modules.values() if isinstance(node, Import) else []
            names += [node.word] if node.label in ("def", "class") else []
        return {word for word in words(" ".join(names)) if len(word) > 2 and word not in _FILLERS}


def name_of(sites: Sequence[Site], is_of_calls: bool, course_words: Counter[str], size: int) -> str:
    """A plan's name, as in "Turtle: forward, left, Screen" or "Cipher: code = ord(c) + key"."""
    code = _calls(sites) if is_of_calls else _plainest_lines(sites)
    counts = Counter(word for site in sites for word in sorted(Site.words_about(site.document)))

    def telling(word: str) -> float:
        return counts[word] * log(size / course_words[word])

    # A word has to go with most of the plan's programs, and with few others.
    common = [w for w, n in counts.items() if n >= 0.5 * len(sites) and n >= 0.25 * course_words[w]]
    subject = max(common, key=telling, default="")
    if subject:
        return f"{subject.capitalize()}: {code}"
    return f"Using {code}" if is_of_calls else code


def _calls(sites: Sequence[Site]) -> str:
    names = Counter(node.name for site in sites for node in site.nodes if isinstance(node, Call))
    return ", ".join(f"{name[:25]}()" for name, _ in names.most_common(_CALLS_NAMED))


def _plainest_lines(sites: Sequence[Site]) -> str:
    """The lines with most of its patterns, from the program that has them most briefly."""

    def key_lines(site: Site) -> str:
        lines = split_lines(site.document.code)
        counts = Counter(node.span.first_line for node in site.nodes)
        numbers = sorted(number for number, _ in counts.most_common(2) if number <= len(lines))
        return " … ".join(lines[n - 1].split("  #")[0].strip(" \t{;:") for n in numbers)

    fullest = max(len(site.nodes) for site in sites)
    texts = Counter(key_lines(site) for site in sites if len(site.nodes) >= fullest - 1)
    text = min(texts, key=lambda text: (-texts[text], len(text)))
    return shorten(text, _LONGEST_CODE, placeholder=" …").replace("… …", "…")

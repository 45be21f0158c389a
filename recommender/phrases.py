"""A name for some activities, from the words of their titles."""

import re
from collections.abc import Callable, Sequence
from itertools import groupby

import numpy as np

from recommender.patterns.wording import word_pattern, words
from recommender.vectors import Ids, Indices, Vector

_TERM = re.compile(r"[^\W\d][\w'’-]*|\S")  # a word as it is written, or a sign that ends a phrase
_COMMON_SHARE = 0.07  # of the course's activities: a word that more of them use tells nothing
_NEVER_COMMON = 8
_SHORTEST_WORD = 3
_FILLERS = frozenset("the and for with from using".split())
_LONGEST_TITLE = 10  # words; a longer one is a sentence from a statement


def shared_phrase(
    names: Sequence[str],
    vectors: Sequence[Vector],
    frequencies: Callable[[Ids], Indices],
    size: int,
) -> str:
    """The stretch of a title whose words all of them use, and the rest of the course seldom does.

    A member may use a word in its title, its statement or a name in its code. `frequencies`
    says how many of the course's `size` activities have each pattern.
    """
    titles = [_TERM.findall(name) for name in names if len(name.split()) <= _LONGEST_TITLE]
    vocabulary = sorted({word for title in titles for term in title for word in words(term)})
    patterns = np.array([word_pattern(word) for word in vocabulary], np.uint64)
    weights = np.min([vector.by_pattern.at(patterns) for vector in vectors], axis=0)
    limit = max(_NEVER_COMMON, _COMMON_SHARE * size)
    is_rare = frequencies(patterns) <= limit
    shared = {word for word, weight in zip(vocabulary, weights, strict=True) if weight}
    worth = dict(zip(vocabulary, weights * is_rare, strict=True))

    def is_shared(term: str) -> bool:
        return len(term) >= _SHORTEST_WORD and shared.issuperset(words(term))

    def worth_of(phrase: str) -> float:
        return float(sum(worth[word] for word in words(phrase)))

    def trimmed(terms: list[str]) -> str:
        kept = [at for at, term in enumerate(terms) if term.lower() not in _FILLERS]
        return " ".join(terms[kept[0] : kept[-1] + 1]) if kept else ""

    runs = (run for title in titles for run in groupby(title, is_shared))
    phrases = [trimmed(list(terms)) for is_a_phrase, terms in runs if is_a_phrase]
    phrase = max(phrases, key=worth_of, default="")
    if not worth_of(phrase):
        return ""
    return phrase if "_" in phrase else phrase[0].upper() + phrase[1:]

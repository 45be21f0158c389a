"""Programs as pages need them: encoded, tagged, and ready for their rails."""

import threading
from dataclasses import astuple, dataclass
from functools import cached_property, lru_cache

from cachetools import LRUCache, cached

from recommender.cues import Cues
from recommender.kcs.stretches import Stretches
from recommender.kcs.tagging import Tags
from recommender.model import Document, Encoding, Model

_MARKS_KEPT = 100_000  # of the programs that pages showed last


@dataclass(frozen=True, eq=False)
class Tagged:
    document: Document
    encoding: Encoding
    cues: Cues
    tags: Tags

    @cached_property
    def stretches(self) -> Stretches:
        return _stretches(self.document, tuple((k, tuple(v)) for k, v in self.tags.items()))


@cached(
    LRUCache(_MARKS_KEPT, getsizeof=lambda each: min(100 + len(each[1].marks), _MARKS_KEPT)),
    key=lambda model, document: (model, astuple(document)),
    lock=threading.Lock(),
)
def encoded(model: Model, document: Document) -> tuple[Document, Encoding, Cues]:
    """An equal document that has its tree, with its encoding and its cues."""
    document = _with_its_tree(document)
    return document, model.encode(document), model.cues(document)


@lru_cache(maxsize=1)
def _with_its_tree(document: Document) -> Document:
    """The latest equal document, so that a search of several courses parses its query once."""
    return document


@lru_cache(maxsize=200)
def _stretches(
    document: Document, tags: tuple[tuple[str, tuple[tuple[int, ...], ...]], ...]
) -> Stretches:
    return Stretches(document.tree, {key: list(places) for key, places in tags})

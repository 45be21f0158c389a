"""KCGen-KT and LLM-KCI, as section 4.3 of the paper on pattern-based KCs describes them.

Both let a language model tag each activity with KCs, and rank by the cosine of those tags.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, Protocol, TypeVar

import numpy as np
from pydantic import BaseModel, Field
from sklearn.cluster import AgglomerativeClustering
from sklearn.feature_extraction.text import TfidfVectorizer

from recommender.model import Document
from recommender.vectors import Floats, Vector

_KCGEN_KCS = 30
_KCS_OF_AN_ACTIVITY = 8
_LONGEST_NAME = 100
_MOST_CANDIDATES = 3_000
_NAMES_IN_A_PROMPT = 60
_LONGEST_STATEMENT = 2_000
_LONGEST_CODE = 6_000

Shape = TypeVar("Shape", bound=BaseModel)


class LanguageModel(Protocol):
    def ask(self, prompts: Sequence[str], shape: type[Shape]) -> list[Shape | None]:
        """An answer of that shape for each prompt, or None where it gave no usable one."""

    def embed(self, texts: Sequence[str]) -> Floats | None:
        """A vector for each text, or None if it has no embedding model."""


def _at_most(items: int) -> Any:
    """A list's type, with a limit on its length.

    A server that enforces it stops a model that rambles. A longer answer is cut here.
    """
    return Field(json_schema_extra={"maxItems": items})


class Names(BaseModel):
    kcs: list[str] = _at_most(_KCS_OF_AN_ACTIVITY)


class Inventory(BaseModel):
    kcs: list[str] = _at_most(_NAMES_IN_A_PROMPT // 2)


class Name(BaseModel):
    kc: str


class Numbers(BaseModel):
    numbers: list[int] = _at_most(_KCS_OF_AN_ACTIVITY)


def llm_baselines(
    documents: Sequence[Document], model: LanguageModel
) -> dict[str, Callable[[], list[Vector]]]:
    candidates = cache(lambda: _candidates(documents, model))
    return {
        "KCGen-KT": lambda: _kcgen_kt(candidates(), model),
        "LLM-KCI": lambda: _llm_kci(documents, candidates(), model),
    }


def _candidates(documents: Sequence[Document], model: LanguageModel) -> list[list[str]]:
    task = (
        f"List up to {_KCS_OF_AN_ACTIVITY} knowledge components: the programming skills that a "
        "student needs for this activity. Give each a short, general name."
    )
    answers = model.ask([f"{_described(each)}\n\n{task}" for each in documents], Names)
    return [_cleaned(answer.kcs)[:_KCS_OF_AN_ACTIVITY] if answer else [] for answer in answers]


def _kcgen_kt(candidates: list[list[str]], model: LanguageModel) -> list[Vector]:
    """Cluster the candidates by meaning, sum up each cluster as one KC, and tag with those."""
    names = _commonest_first(candidates)
    clusters = _clustered(names, model)
    task = "These name one programming skill. Give a single short name that sums them up."
    prompts = [f"{_listed(cluster[:_NAMES_IN_A_PROMPT])}\n\n{task}" for cluster in clusters]
    kc_of: dict[str, str] = {}
    for cluster, summary in zip(clusters, model.ask(prompts, Name), strict=True):
        kc_of |= dict.fromkeys(cluster, summary.kc.casefold() if summary else cluster[0])
    numbers = {kc: number for number, kc in enumerate(dict.fromkeys(kc_of.values()))}
    return [_tags(numbers[kc_of[name]] for name in own if name in kc_of) for own in candidates]


def _llm_kci(
    documents: Sequence[Document], candidates: list[list[str]], model: LanguageModel
) -> list[Vector]:
    """Merge the candidates into one inventory, and let the model choose from it."""
    inventory = _without_duplicates(_commonest_first(candidates), model)
    task = (
        f"Knowledge components:\n{_listed(inventory)}\n\nGive the numbers of up to "
        f"{_KCS_OF_AN_ACTIVITY} that are most relevant to the activity."
    )
    answers = model.ask([f"{_described(each)}\n\n{task}" for each in documents], Numbers)
    chosen = (answer.numbers[:_KCS_OF_AN_ACTIVITY] if answer else [] for answer in answers)
    return [_tags(n for n in numbers if 1 <= n <= len(inventory)) for numbers in chosen]


def _without_duplicates(names: list[str], model: LanguageModel) -> list[str]:
    """Merge synonyms, in rounds that each halve the list, since a long one fits no prompt."""
    most = _NAMES_IN_A_PROMPT // 2
    task = f"Merge those of these programming skills that mean the same. List at most {most}."
    while True:
        starts = range(0, len(names), _NAMES_IN_A_PROMPT)
        parts = [names[start : start + _NAMES_IN_A_PROMPT] for start in starts]
        answers = model.ask([f"{_listed(part)}\n\n{task}" for part in parts], Inventory)
        merged = (
            answer.kcs if answer else part for answer, part in zip(answers, parts, strict=True)
        )
        names = _commonest_first([_cleaned(each)[:most] for each in merged])
        if len(names) <= _NAMES_IN_A_PROMPT:
            return names


def _clustered(names: list[str], model: LanguageModel) -> list[list[str]]:
    """Cluster names by the model's embeddings, or without any by the letters that they share."""
    if len(names) <= _KCGEN_KCS:
        return [[name] for name in names]
    points = model.embed(names)
    if points is None:
        letters = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 4), max_features=3_000)
        points = letters.fit_transform(names).toarray()
    labels = AgglomerativeClustering(_KCGEN_KCS).fit_predict(points)
    return [[names[at] for at in np.flatnonzero(labels == label)] for label in np.unique(labels)]


def _described(document: Document) -> str:
    return (
        f"Title: {document.title}\nStatement: {document.statement[:_LONGEST_STATEMENT]}\n"
        f"Code:\n{(document.code or document.starter)[:_LONGEST_CODE]}"
    )


def _listed(names: Sequence[str]) -> str:
    return "\n".join(f"{number}. {name}" for number, name in enumerate(names, 1))


def _cleaned(names: Iterable[str]) -> list[str]:
    cleaned = (" ".join(name.split()).casefold()[:_LONGEST_NAME] for name in names)
    return list(dict.fromkeys(filter(None, cleaned)))


def _commonest_first(lists: Iterable[list[str]]) -> list[str]:
    counts = Counter(name for names in lists for name in names)
    return [name for name, _ in counts.most_common(_MOST_CANDIDATES)]


def _tags(numbers: Iterable[int]) -> Vector:
    return Vector.of(dict.fromkeys(numbers, 1)).scaled_to(1)

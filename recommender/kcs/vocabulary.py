"""The built-in KCs, which the files in `data/` describe. See docs/kcs.md."""

import re
import tomllib
from collections import defaultdict
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache, cached_property, lru_cache
from pathlib import Path

from recommender.kcs.rules import Rule, Where

LIBRARY = "LIB_"  # how the key of a library that no rule names begins
FOUND = "FOUND_"  # that of a discovered KC
OWN = "OWN_"  # that of an instructor's own
_WORD = re.compile(r"\w{1,30}")


class Level(StrEnum):
    """How much a KC says of what a program is about."""

    BASIC = "basic"  # nearly any program has it
    MEANS = "means"  # by which a program does something else
    IDEA = "idea"
    PLAN = "plan"  # a program that shows it is most likely about it


@dataclass(frozen=True, eq=False)
class Kc:
    key: str
    name: str
    sentence: str = ""  # for students. It starts with a verb, and so can follow "Both"
    area: str = ""
    parent: str = ""  # of which it is a narrower case
    level: Level = Level.IDEA
    needs: list[str] = field(default_factory=list)  # its prerequisites
    must_be_taught: bool = False  # students cannot put it together from others
    words: list[str] = field(default_factory=list)  # by which exercises ask for it
    rule: list[str] = field(default_factory=list)  # any of which shows it
    where: Where = field(default_factory=dict)
    libraries: list[str] = field(default_factory=list)  # that it speaks for
    shows: dict[str, list[str]] = field(default_factory=dict)  # examples, by language
    lacks: dict[str, list[str]] = field(default_factory=dict)

    @cached_property
    def rules(self) -> list[Rule]:
        return [each for text in self.rule for each in Rule(text, self.where).alternatives()]

    def is_asked_for_in(self, lower_case_text: str) -> bool:
        return self.key in asked_for_in(lower_case_text)


@cache
def vocabulary() -> dict[str, Kc]:
    """The built-in KCs by key, in the order of their files."""
    kcs = {}
    for path in sorted(Path(__file__).with_name("data").glob("*.toml")):
        entries = tomllib.loads(path.read_text("utf-8"))
        area = entries.pop("area")
        for key, entry in entries.items():
            kcs[key] = Kc(key, area=area, **entry | {"level": Level(entry["level"])})
    return kcs


@lru_cache(maxsize=10_000)
def kc_of(key: str) -> Kc:
    """What is known of any KC by its key alone."""
    if key in vocabulary():
        return vocabulary()[key]
    if key.startswith(LIBRARY):
        name = key.removeprefix(LIBRARY).lower()
        return Kc(key, f"Using {name}", f"Use the library {name}.", "Libraries", "LIBRARY")
    return Kc(key, "", area="This course's own", level=Level.PLAN)


@lru_cache(maxsize=100)
def asked_for_in(lower_case_text: str) -> frozenset[str]:
    """The built-in KCs whose words a text has."""
    phrases = (each for word in set(_WORD.findall(lower_case_text)) for each in _phrases_at(word))
    return frozenset(key for key, phrase in phrases if phrase in lower_case_text)


@lru_cache(maxsize=100_000)
def _phrases_at(word: str) -> list[tuple[str, str]]:
    """The key and the phrase of each way to ask for a KC that may start with this word."""
    beginnings = (word[:end] for end in range(1, len(word) + 1))
    return [
        each for beginning in beginnings for each in _phrases_by_first_word().get(beginning, ())
    ]


@cache
def _phrases_by_first_word() -> dict[str, list[tuple[str, str]]]:
    phrases = defaultdict(list)
    for key, kc in vocabulary().items():
        for phrase in kc.words:
            phrases[_WORD.findall(phrase)[0]].append((key, phrase))
    return phrases


def is_basic(key: str) -> bool:
    return kc_of(key).level is Level.BASIC


@cache
def ancestors_of(key: str) -> tuple[str, ...]:
    parent = kc_of(key).parent
    return (parent, *ancestors_of(parent)) if parent else ()


@cache
def prerequisites() -> frozenset[str]:
    """The KCs that have to be taught before they are asked for."""
    return frozenset(key for key, kc in vocabulary().items() if kc.must_be_taught)

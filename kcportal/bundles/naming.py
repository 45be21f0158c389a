"""What the members of a bundle have in common, to name it by."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from kcportal.courses.models import Kind
from kcportal.recommendations.catalogue import Catalogue
from kcportal.recommendations.entries import Entry
from recommender.kcs.tagging import WORTH
from recommender.kcs.vocabulary import Level, ancestors_of, kc_of
from recommender.phrases import shared_phrase

_BONUS_IF_ASKED_FOR = 1.5
_TOPICS_OF_A_STOCK_HEADING = 3
_LONG_HEADING = 40  # characters


def name_for(catalogue: Catalogue, members: Sequence[Entry], keys: Sequence[str]) -> str:
    """A name from the book's section or else from shared words, and from the first of these KCs."""
    lead = catalogue.kcs.name(keys[0]) if keys else ""
    is_telling = bool(keys) and kc_of(keys[0]).level in (Level.IDEA, Level.PLAN)
    if section := _section_of(catalogue, members):
        parts = [section]
        if is_telling and _adds_to(section, keys[0]) and _is_borne_out(catalogue, members, keys[0]):
            parts.append(lead)
    elif is_telling:
        phrase = _phrase_of(catalogue, members)
        parts = [phrase if phrase.lower() not in lead.lower() else "", lead]
    elif phrase := _phrase_of(catalogue, members):
        parts = [phrase]
    else:
        topic = catalogue.topics.get(members[0].topic_id or 0)
        parts = [topic.name if topic else "", lead]
    return ": ".join(filter(None, parts))[:200] or "New bundle"


def _section_of(catalogue: Catalogue, members: Sequence[Entry]) -> str:
    """The heading that most of its examples stand under."""
    stock = catalogue.derived(_stock_headings)
    examples = (each for each in members if each.kind == Kind.EXAMPLE)
    sections = Counter(each.section for each in examples if each.section not in stock)
    return max(sections, key=sections.__getitem__, default="")


def _stock_headings(catalogue: Catalogue) -> set[str]:
    """Return the headings that many topics have, such as "Exercises". They say nothing."""
    topics = defaultdict(set)
    for entry in catalogue.entries:
        topics[entry.section].add(entry.topic_id)
    stock = {section for section, own in topics.items() if len(own) >= _TOPICS_OF_A_STOCK_HEADING}
    return stock | {""}


def _adds_to(section: str, key: str) -> bool:
    return len(section) < _LONG_HEADING and not kc_of(key).is_asked_for_in(section.lower())


def _is_borne_out(catalogue: Catalogue, members: Sequence[Entry], key: str) -> bool:
    """Whether the titles speak of a KC, or it is a plan that all the members' code follows."""
    rows = [catalogue.row_of[each.pk] for each in members]
    syllabus = catalogue.syllabus
    in_all = syllabus.has[rows, syllabus.column_of[key]].all()
    kc = kc_of(key)
    return kc.is_asked_for_in(_titles_of(members)) or bool(in_all and kc.level is Level.PLAN)


def _phrase_of(catalogue: Catalogue, members: Sequence[Entry]) -> str:
    titles = [each.title for each in members]
    vectors = catalogue.vectors_of(members)
    phrase = shared_phrase(titles, vectors, catalogue.frequencies, len(catalogue.entries))
    return phrase if len(phrase) < _LONG_HEADING else ""  # a longer one is a statement's formula


def _titles_of(members: Sequence[Entry]) -> str:
    return " ".join(f"{each.section} {each.title}" for each in members).lower()


def shared_kcs(catalogue: Catalogue, members: Sequence[Entry]) -> list[str]:
    """The keys of the KCs that they share, the most telling first.

    That is one that all have, that much of each is about, and that few other programs have.
    """
    syllabus = catalogue.syllabus
    rows = [catalogue.row_of[each.pk] for each in members if not each.is_unsolved]
    shares = syllabus.shares[rows]
    holders = np.count_nonzero(shares, axis=0)
    titles = _titles_of(members)
    worths = {}
    for column in np.flatnonzero(holders >= min(2, max(1, len(rows)))).tolist():
        if catalogue.kcs.is_named(key := syllabus.keys[column]):
            kc = kc_of(key)
            extent = np.sqrt(shares[:, column].mean()) * (holders[column] / len(rows)) ** 2
            bonus = _BONUS_IF_ASKED_FOR if kc.is_asked_for_in(titles) else 1
            worths[key] = extent * bonus * WORTH[kc.level] * syllabus.rarity[key]
    keys = sorted(worths, key=lambda key: -worths[key])
    return [
        key for at, key in enumerate(keys) if not any(key in ancestors_of(k) for k in keys[:at])
    ]

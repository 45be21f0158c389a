"""What in a course needs an instructor, in groups. Both groups and findings come by importance."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from kcportal.bundles.models import members_by_bundle
from kcportal.courses.models import Topic
from kcportal.recommendations.catalogue import Catalogue
from kcportal.recommendations.entries import Entry
from kcportal.recommendations.neighbours import graph_of
from kcportal.recommendations.preparation import Kc
from kcportal.recommendations.scoring import scores_for
from recommender.curriculum import findings
from recommender.vectors import Indices

_FITS_FROM = 0.2  # the score with some bundle-mate. An instructor put it there, so little will do


@dataclass(frozen=True)
class Finding:
    catalogue: Catalogue
    key: str  # by which it is dismissed
    rows: Indices  # of the activities that it concerns
    kcs: tuple[Kc, ...] = ()
    topic: Topic | None = None
    other: Entry | None = None  # an activity that helps to judge it
    bundle: int | None = None

    @property
    def entries(self) -> list[Entry]:
        return [self.catalogue.entries[row] for row in self.rows.tolist()]


class Group(NamedTuple):
    name: str
    heading: str
    findings: list[Finding]
    has_more: bool


def _kc(catalogue: Catalogue, key: str) -> Kc:
    return Kc(key, catalogue.kcs.name(key))


def _withheld(catalogue: Catalogue) -> Iterator[Finding]:
    in_doubt = catalogue.course.activities.filter(blanks_in_doubt=True).order_by()
    rows = np.flatnonzero(np.isin(catalogue.pks, list(in_doubt.values_list("pk", flat=True))))
    for row in rows[~catalogue.is_example[rows]]:
        entry = catalogue.entries[row]
        yield Finding(catalogue, f"withheld {entry.pk} {entry.revision}", np.array([row]))


def _gaps(catalogue: Catalogue) -> Iterator[Finding]:
    choices = catalogue.course.choices.final().filter(example=None)
    for pk in choices.values_list("challenge", flat=True):
        if pk in catalogue.row_of:
            yield Finding(catalogue, f"gap {pk}", np.array([catalogue.row_of[pk]]))


def _unprepared(catalogue: Catalogue) -> Iterator[Finding]:
    syllabus = catalogue.syllabus
    for key, rows in findings.unprepared(syllabus):
        column = syllabus.column_of[key]
        step = syllabus.taught_at[column]
        teachers = syllabus.has[:, column] & syllabus.is_example & (syllabus.steps == step)
        teacher = (teachers * (1 + syllabus.shares[:, column])).argmax()
        yield Finding(
            catalogue,
            f"unprepared {key}",
            rows,
            kcs=(_kc(catalogue, key),),
            topic=catalogue.topic_at(step),
            other=catalogue.entries[teacher] if teachers.any() else None,
        )


def _unpractised(catalogue: Catalogue) -> Iterator[Finding]:
    for key, rows in findings.unpractised(catalogue.syllabus):
        yield Finding(catalogue, f"unpractised {key}", rows, kcs=(_kc(catalogue, key),))


def _misfits(catalogue: Catalogue) -> Iterator[Finding]:
    row_of = catalogue.row_of
    bundles = {
        bundle: tuple(row_of[pk] for pk in pks if pk in row_of)
        for bundle, pks in members_by_bundle(catalogue.course).items()
    }
    bundle_of = {row: bundle for bundle, rows in bundles.items() for row in rows}
    for row in findings.strangers(graph_of(catalogue), bundles.values(), _FITS_FROM).tolist():
        members = bundles[bundle_of[row]]
        if members[0] == row and len(members) == 2:
            continue  # of two that do not fit each other, one is enough to name
        # The graph holds only the nearest, so a mate that it lacks may still be close.
        entry = catalogue.entries[row]
        mates = [mate for mate in members if mate != row]
        scores = scores_for(catalogue, entry, np.zeros(len(catalogue.pks), bool), also=mates)
        score = scores[mates].max()
        closest = catalogue.entries[mates[scores[mates].argmax()]]
        if score < _FITS_FROM and not entry.is_unsolved:
            key = f"misfit {entry.pk} {bundle_of[row]}"
            yield Finding(catalogue, key, np.array([row]), other=closest, bundle=bundle_of[row])


def _jumps(catalogue: Catalogue) -> Iterator[Finding]:
    for step, keys in findings.jumps(catalogue.syllabus, len(catalogue.topics)).items():
        if topic := catalogue.topic_at(step):
            kcs = tuple(_kc(catalogue, key) for key in keys)
            yield Finding(catalogue, f"jump {topic.pk}", np.zeros(0, int), kcs, topic)


def _without_topic(catalogue: Catalogue) -> Iterator[Finding]:
    steps = catalogue.syllabus.steps
    topics = len(catalogue.topics)
    if not (topics and (steps == topics).any()):
        return
    likely = findings.likely_steps(graph_of(catalogue), steps, topics)
    for step in np.unique(likely[steps == topics]).tolist():
        rows = np.flatnonzero((likely == step) & (steps == topics))
        topic = catalogue.topic_at(step)
        yield Finding(catalogue, f"no-topic {catalogue.pks[rows[-1]]}", rows, topic=topic)


def _duplicates(catalogue: Catalogue) -> Iterator[Finding]:
    """Copies of one program. Those that differ at all are nearly always meant as variations."""
    for rows in findings.duplicates(catalogue.identities, catalogue.is_solved):
        yield Finding(catalogue, f"duplicates {catalogue.pks[rows[0]]} {len(rows)}", rows)


def _unsolved(catalogue: Catalogue) -> Iterator[Finding]:
    if not catalogue.has_code.all():
        yield Finding(catalogue, "unsolved", np.flatnonzero(~catalogue.has_code))


GROUPS: dict[str, tuple[str, Callable[[Catalogue], Iterator[Finding]]]] = {
    "withheld": ("Challenges whose code students do not get", _withheld),
    "gaps": ("Challenges for which no example fits", _gaps),
    "unprepared": ("Needed before any example shows it", _unprepared),
    "unpractised": ("Shown, and never practised", _unpractised),
    "misfits": ("Members that do not fit their bundle", _misfits),
    "jumps": ("Topics that bring much at once", _jumps),
    "without_topic": ("Activities without a topic", _without_topic),
    "duplicates": ("Where the course repeats itself", _duplicates),
    "unsolved": ("Challenges without a solution", _unsolved),
}


def groups_of(
    catalogue: Catalogue, most: int, only: str = "", dismissed: bool = False
) -> list[Group]:
    """The first findings of each group that has any: the open ones, or else the dismissed."""
    keys = set(catalogue.course.dismissals.values_list("key", flat=True))
    groups = []
    for name, (heading, find) in GROUPS.items():
        if only in ("", name):
            wanted = (each for each in find(catalogue) if (each.key in keys) == dismissed)
            if found := list(islice(wanted, most + 1)):
                groups.append(Group(name, heading, found[:most], len(found) > most))
    return groups

"""Reading what is stored of activities, or working it out where the worker has yet to."""

from collections.abc import Iterator, Sequence
from typing import Any

from kcportal.courses.models import Activity
from kcportal.recommendations.entries import Entry, Revision
from kcportal.recommendations.models import ModelVersion
from kcportal.recommendations.programs import encoded
from kcportal.recommendations.tagger import Tagger
from kcportal.recommendations.vectors import BATCH, document_of
from recommender.cues import NO_CUES, Cues
from recommender.model import Model, Profile
from recommender.vectors import Vector


class Profiles:
    """The profiles of one model version as they are scored, without the ignored KCs."""

    def __init__(self, version: ModelVersion, model: Model, tagger: Tagger) -> None:
        self._version = version
        self._model = model
        self._tagger = tagger

    def fresh(self, activity: Activity) -> Profile:
        document, encoding, cues = encoded(self._model, document_of(activity))
        profile = Profile(encoding.vector, self._model.kc_shares(document), cues)
        return self._tagger.adjusted(profile)

    def gather(
        self, entries: Sequence[Entry], most_encoded: int | None = None
    ) -> Iterator[tuple[Revision, Profile]]:
        """The stored profiles without their cues, and fresh ones for those not stored yet."""
        lacking = {entry[:2] for entry in entries}
        for pk, revision, data, kc_shares in self._stored(entries, "data", "kc_shares"):
            if (pk, revision) in lacking:
                lacking.remove((pk, revision))
                profile = Profile(Vector.from_bytes(data), kc_shares, NO_CUES)
                yield (pk, revision), self._tagger.adjusted(profile)
        few = dict(sorted(lacking)[:most_encoded])
        for activity in Activity.with_deleted.filter(pk__in=few) if few else ():
            yield (activity.pk, few[activity.pk]), self.fresh(activity)

    def cues(self, entries: Sequence[Entry]) -> dict[Revision, Cues]:
        ignored = self._tagger.book.ignored
        found = {}
        for pk, revision, *sides in self._stored(entries, *Cues._fields):
            found[pk, revision] = Cues(*map(Vector.from_bytes, sides)).without(ignored)
        lacking = [entry for entry in entries if entry[:2] not in found]
        revisions = {entry.pk: entry.revision for entry in lacking}
        for activity in Activity.with_deleted.filter(pk__in=revisions) if lacking else ():
            found[activity.pk, revisions[activity.pk]] = self.fresh(activity).cues
        return found

    def _stored(self, entries: Sequence[Entry], *columns: str) -> Iterator[tuple[Any, ...]]:
        rows = self._version.vectors.values_list("activity", "revision", *columns)
        for start in range(0, len(entries), BATCH):
            yield from rows.filter(activity__in=[e.pk for e in entries[start : start + BATCH]])

"""An activity as a file describes it, before anything is saved."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any

from kcportal.common.errors import PastLimit, Refused
from kcportal.common.text import one_line
from kcportal.courses.holds import Hold
from kcportal.exchange.fields import clean, outline_in, pictures_in, place_in
from kcportal.exchange.formats import items_in
from kcportal.exchange.formats.columns import Columns
from kcportal.exchange.formats.doubts import answers_beside_a_book
from kcportal.exchange.formats.items import Item, KeyFrom, Skip
from kcportal.exchange.formats.titles import tell_apart
from kcportal.uploads.files import File
from recommender.model import Progress, no_progress

MAX_ACTIVITIES = 50_000
MAX_SKIPPED = 250_000

_LOOKS_LIKE_AN_ID = re.compile(r"(?=.*[_\d])[\w.-]+")


@dataclass
class Record:
    source: str
    file: str
    key: str
    values: dict[str, Any]
    error_line: int | None
    warnings: list[str]
    key_from: KeyFrom
    bundle_rank: int = 0  # orders bundles and their members, ahead of the order of the rows
    all_topics: list[str] = field(default_factory=list)
    place: int | None = None  # in its book. It shifts with every insertion, and so is no change
    pictures: dict[str, str] = field(default_factory=dict)  # those that it embeds, by digest

    @property
    def handle(self) -> str:
        """What a choice about it is remembered by. Many sheets count their ids from 1."""
        return f"{self.file}: {self.key}" if self.key_from == KeyFrom.ID else self.key


@dataclass
class Reading:
    records: list[Record] = field(default_factory=list)
    skipped: list[Skip] = field(default_factory=list)


def read_course(
    files: Sequence[File],
    columns: Columns | None = None,
    brought_back: Collection[str] = (),
    progress: Progress = no_progress,
    site: str = "",
) -> Reading:
    return check_items(items_in(files, columns or Columns(), brought_back, site, progress))


def check_items(items: Iterable[Item | Skip]) -> Reading:
    reading = Reading()
    unnamed = Counter[str]()
    sources: dict[str, str] = {}
    for item in _within_limits(items):
        item = item._replace(source=one_line(item.source))
        if isinstance(item, Skip):
            reading.skipped.append(
                item._replace(reason=one_line(item.reason), symptom=one_line(item.symptom))
            )
            continue
        try:
            record = Record(item.source, item.file, *clean(item.fields), item.key_from)
            record.bundle_rank, record.all_topics = outline_in(item.fields)
            record.place, record.pictures = place_in(item.fields), pictures_in(item.fields)
            if not record.key:
                _give_key(record, unnamed)
            if record.key in sources:
                raise Refused(f"Its id, {record.key}, is already that of {sources[record.key]}.")
        except Refused as reason:
            reading.skipped.append(Skip(item.source, one_line(str(reason))))
        else:
            sources[record.key] = item.source
            reading.records.append(record)
    _complete(reading.records)
    return reading


def _within_limits(items: Iterable[Item | Skip]) -> list[Item | Skip]:
    """Count the items before any is checked, which takes far longer."""
    listed = []
    counts = Counter[type]()
    for item in items:
        listed.append(item)
        counts[type(item)] += 1
        if counts[Item] > MAX_ACTIVITIES or counts[Skip] > MAX_SKIPPED:
            raise PastLimit(f"It holds more than {MAX_ACTIVITIES:,} activities.")
    return listed


def _complete(records: list[Record]) -> None:
    """Fill in what can only be known with all records at hand."""
    languages = Counter(record.values["language"] for record in records if record.values["code"])
    for record in records:
        if not record.values["language"]:  # it is a statement alone
            record.values["language"] = max(languages, key=languages.__getitem__, default="python")
    from_files = [record.values for record in records if record.key_from == KeyFrom.PATH]
    tell_apart(from_files)
    for at in answers_beside_a_book(from_files):
        from_files[at]["hold"] = from_files[at]["hold"] or Hold.AFTER_EXERCISE.value


def _give_key(record: Record, used: Counter[str]) -> None:
    """Give a record an id, from a name such as `ex_3` or else from its code."""
    title = record.values.get("title", "")[:250]
    record.key_from = KeyFrom.NAME if _LOOKS_LIKE_AN_ID.fullmatch(title) else KeyFrom.CODE
    stem = (
        title
        if record.key_from == KeyFrom.NAME
        else sha256(
            (record.values["code"] or record.values.get("statement", "")).encode()
        ).hexdigest()[:10]
    )
    used[stem] += 1
    record.key = stem if used[stem] == 1 else f"{stem}~{used[stem]}"

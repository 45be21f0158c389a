"""Which of a course's activities each record of a file is, if any."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from functools import lru_cache
from hashlib import sha256
from itertools import islice, pairwise
from typing import Any, NamedTuple

from kcportal.courses.models import Activity, Kind
from kcportal.exchange.formats.items import KeyFrom
from kcportal.exchange.formats.titles import says_nothing
from kcportal.exchange.records import Record

_SHARED_LINES = 0.5
_MOST_CANDIDATES = 200


class Match(NamedTuple):
    record: Record  # perhaps under another id
    activity: Activity | None
    is_doubtful: bool = False  # it has that activity's id and file, and nothing else of it


def digest(name: str, value: Any) -> str:
    plain = value.casefold() if name in ("topic", "bundle") else value
    return sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()[:12]


def last_said(activity: Activity) -> dict[str, str]:
    """The digest of each field as a file last had it."""
    return activity.origin.digests if hasattr(activity, "origin") else {}


def is_related(record: Record, activity: Activity) -> bool:
    """Whether both share their statement, a telling title, or most of their lines."""
    telling = ["code", "statement"]
    if record.key_from != KeyFrom.PATH and not says_nothing(record.values.get("title", "")):
        telling.append("title")
    for name in telling:
        earlier = digest(name, getattr(activity, name)), last_said(activity).get(name)
        if record.values.get(name) and digest(name, record.values[name]) in earlier:
            return True
    return _likeness(record, activity) >= _SHARED_LINES


def _likeness(record: Record, activity: Activity) -> float:
    """The share of lines that both have or, for two challenges, that of their statements' words."""
    values = record.values
    ours = _lines(activity.code or activity.starter or activity.statement)
    shares = [_share(ours, _lines(_body(record)))]
    if activity.kind == values.get("kind") == Kind.CHALLENGE and record.key_from == KeyFrom.PATH:
        shares.append(_share(_phrases(activity.statement), _phrases(values.get("statement", ""))))
    return max(shares)


def _share(ours: Set[object], theirs: Set[object]) -> float:
    return len(ours & theirs) / max(1, min(len(ours), len(theirs)))


@lru_cache(maxsize=2 * _MOST_CANDIDATES)
def _phrases(text: str) -> frozenset[tuple[str, str]]:
    """Return a text's pairs of words, which stay the same when only its markup changes."""
    return frozenset(pairwise(re.findall(r"[^\W_]+", text[:3000].casefold())))


def match(records: Sequence[Record], activities: Sequence[Activity]) -> list[Match]:
    return list(_Matcher(activities).matches(_in_their_old_folder(records, activities)))


class _Matcher:
    def __init__(self, activities: Sequence[Activity]) -> None:
        self._by_key = {activity.key: activity for activity in activities}
        self._by_digest: dict[tuple[str, str], list[Activity]] = defaultdict(list)
        self._by_code: dict[str, list[Activity]] = defaultdict(list)
        self._by_page: dict[str, list[Activity]] = defaultdict(list)
        for activity in activities:
            self._by_page[activity.key.partition("#")[0]].append(activity)
            for name in ("code", "title", "statement"):
                if (said := last_said(activity).get(name)) and said != digest(name, ""):
                    self._by_digest[name, said].append(activity)
            if activity.code:
                self._by_code["".join(activity.code.split())].append(activity)
        self._taken: set[int] = set()
        self._keys = set(self._by_key)

    def matches(self, records: Sequence[Record]) -> Iterator[Match]:
        """Match each record. Sure evidence goes first, so that a weaker one takes nothing."""
        self._keys |= {record.key for record in records}
        self._predecessors = self._former_names(records)
        found: dict[int, Activity] = {}
        self._offered = {record.key for record in records}
        finders = (self._unchanged, self._moved, self._most_alike, self._by_id, self._joined)
        for find in (*finders, self._reworded):
            for at, record in enumerate(records):
                if at not in found and (activity := find(record)):
                    found[at] = activity
                    self._taken.add(activity.pk)
        for at, record in enumerate(records):
            yield Match(record, found[at]) if at in found else self._stranger(record)

    def _former_names(self, records: Sequence[Record]) -> dict[str, str]:
        """Each file's earlier name.

        A file that shares most of its programs with an earlier one is its next version.
        """
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        for record in records:
            same = self._by_digest.get(("code", digest("code", record.values["code"])), [])
            votes[record.file][same[0].origin.file if same else record.file] += 1
        return {file: counts.most_common(1)[0][0] for file, counts in votes.items()}

    def _free_under_its_id(self, record: Record) -> Iterator[Activity]:
        files = (record.file, self._predecessors[record.file])
        for key in (*(_scoped(record.key, file) for file in files), record.key):
            if (activity := self._by_key.get(key)) and activity.pk not in self._taken:
                yield activity

    def _free_with_its(self, name: str, record: Record) -> Iterator[Activity]:
        same = self._by_digest.get((name, digest(name, record.values.get(name, ""))), [])
        return (activity for activity in same[:50] if activity.pk not in self._taken)

    def _is_from_its_file(self, record: Record, activity: Activity) -> bool:
        files = record.file, self._predecessors[record.file]
        return hasattr(activity, "origin") and activity.origin.file in files

    def _unchanged(self, record: Record) -> Activity | None:
        code = digest("code", record.values["code"])
        for activity in self._free_under_its_id(record):
            is_same = code in (last_said(activity).get("code"), digest("code", activity.code))
            if is_same and record.values["code"]:
                return activity
        return None

    def _moved(self, record: Record) -> Activity | None:
        """The listing of the same page with the same code.

        A listing's id counts its place on the page, which shifts when another is put in.
        """
        if record.key_from != KeyFrom.PATH or "#" not in record.key:
            return None
        page = record.key.partition("#")[0] + "#"
        same = self._free_with_its("code" if record.values["code"] else "statement", record)
        alike = (activity for activity in same if activity.kind == record.values.get("kind"))
        return next((activity for activity in alike if activity.key.startswith(page)), None)

    def _most_alike(self, record: Record) -> Activity | None:
        """The activity of the same page and kind that is most like it. Its own id breaks a tie."""
        if record.key_from != KeyFrom.PATH or "#" not in record.key:
            return None
        on_its_page = self._by_page[record.key.partition("#")[0]]
        free = (each for each in on_its_page if each.pk not in self._taken)
        same_kind = (each for each in free if each.kind == record.values.get("kind"))
        scored = (
            (_likeness(record, each), each.key == record.key, -each.pk, each)
            for each in islice(same_kind, _MOST_CANDIDATES)
        )
        likeness, *_, activity = max(scored, default=(0, None))
        return activity if likeness >= _SHARED_LINES else None

    def _joined(self, record: Record) -> Activity | None:
        """The file or listing that has since become this exercise's solution."""
        if record.key_from != KeyFrom.PATH or record.values.get("kind") != Kind.CHALLENGE:
            return None
        same = self._by_code.get("".join(record.values["code"].split()), [])
        free = (each for each in same[:50] if each.pk not in self._taken)
        gone = (each for each in free if each.key not in self._offered)
        return next((each for each in gone if self._is_from_its_file(record, each)), None)

    def _by_id(self, record: Record) -> Activity | None:
        return next((a for a in self._free_under_its_id(record) if is_related(record, a)), None)

    def _reworded(self, record: Record) -> Activity | None:
        """The activity with a record's title or statement.

        A row without an id is known by its code or, once that changes, by its words.
        """
        if record.key_from not in (KeyFrom.CODE, KeyFrom.NAME):
            return None
        for name in ("title", "statement"):
            same = [
                a for a in self._free_with_its(name, record) if self._is_from_its_file(record, a)
            ]
            # Of a row that was left out, no lines are kept to go by.
            if len(same) == 1 and (same[0].is_deleted or is_related(record, same[0])):
                return same[0]
        return None

    def _stranger(self, record: Record) -> Match:
        """The match of a record that is related to nothing here, though its id may be in use."""
        if record.key not in self._by_key:
            return Match(record, None)
        for holder in self._free_under_its_id(record):
            if self._is_from_its_file(record, holder):
                self._taken.add(holder.pk)
                return Match(record, holder, is_doubtful=True)
        key = _scoped(record.key, record.file)
        number = 1
        while key in self._keys:
            number += 1
            key = f"{_scoped(record.key, record.file)[:290]}~{number}"
        self._keys.add(key)
        note = f"Another program has the id {record.key}, so this one is added as {key}."
        return Match(replace(record, key=key, warnings=[*record.warnings, note]), None)


def _in_their_old_folder(records: Sequence[Record], activities: Sequence[Activity]) -> list[Record]:
    """Put a partial upload back under its folders.

    One week of a course, uploaded by itself, lacks the folders above it and so its topic.
    """
    by_ending = defaultdict(list)
    for activity in activities:
        folders = activity.key.split("/")
        for at in range(len(folders)):
            by_ending["/".join(folders[at:])].append(activity)
    found = defaultdict(list)  # by the folders that are missing
    files = [record for record in records if record.key_from == KeyFrom.PATH]
    for record in files:
        for activity in by_ending.get(record.key, [])[:50]:
            if is_related(record, activity):
                found[activity.key.removesuffix(record.key)].append(activity)
    prefix = max(found, key=lambda each: (len(found[each]), not each), default="")
    topics = Counter(str(activity.topic or "") for activity in found[prefix])
    # With one topic among all that it holds, an upload is a part of the course and not the whole.
    is_a_part = prefix or (len(topics) == 1 and len(found[prefix]) < len(activities))
    if not is_a_part or 2 * len(found[prefix]) < len(files):
        return list(records)

    known = {activity.key: activity for activity in found[prefix]}

    def placed(record: Record) -> Record:
        key = f"{prefix}{record.key}"[:300]
        values = dict(record.values)
        if activity := known.get(key):
            values.pop("topic", None)
            if activity.title.startswith(values.get("title", "")):  # it was told from a namesake
                values.pop("title", None)
        elif prefix:
            values["topic"] = topics.most_common(1)[0][0]
        return replace(record, key=key, values=values)

    return [placed(record) if record.key_from == KeyFrom.PATH else record for record in records]


def _scoped(key: str, file: str) -> str:
    return f"{file[:100] or '.'}/{key}"[:300]


def _body(record: Record) -> str:
    values = record.values
    return str(values["code"] or values.get("starter") or values.get("statement", ""))


@lru_cache(maxsize=2 * _MOST_CANDIDATES)
def _lines(text: str) -> set[str]:
    """A program's lines, without those that any two have, such as a brace or `main`."""
    lines = {line.strip() for line in text.split("\n")}
    common = ("import ", "#include", "public static void main", "int main", "public class Main")
    return {line for line in lines if len(line) > 2 and not line.startswith(common)} or lines

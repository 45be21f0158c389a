"""An activity as a file describes it, before anything is saved."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError

from kcportal.common.errors import Refused
from kcportal.common.text import one_line, storable
from kcportal.courses.activities import check_code, language_of
from kcportal.courses.models import Activity, Kind
from recommender.syntax import LANGUAGES
from recommender.syntax.source import unify_line_ends

_KINDS = {
    Kind.CHALLENGE: ("challenge", "exercise", "problem", "practice", "puzzle", "solution"),
    Kind.EXAMPLE: ("example", "worked", "demo"),
}


class Item(NamedTuple):
    """What a format module found: where, and either its fields or why it is no activity."""

    source: str
    fields: Mapping[str, Any] | str


class Skip(NamedTuple):
    source: str
    reason: str


@dataclass
class Record:
    source: str
    key: str
    values: dict[str, Any]  # only the fields that the source has
    error_line: int | None = None


@dataclass
class Reading:
    records: list[Record] = field(default_factory=list)
    skipped: list[Skip] = field(default_factory=list)


def check_items(items: Iterable[Item]) -> Reading:
    reading, unnamed = Reading(), Counter[str]()
    sources: dict[str, str] = {}
    for source, fields in items:
        try:
            if isinstance(fields, str):
                raise Refused(fields)
            record = _record(source, fields)
            if not record.key:
                stem = sha256(record.values["code"].encode()).hexdigest()[:10]
                unnamed[stem] += 1
                record.key = stem if unnamed[stem] == 1 else f"{stem}-{unnamed[stem]}"
            if record.key in sources:
                raise Refused(f"Its id, {record.key}, is already that of {sources[record.key]}.")
        except Refused as reason:
            reading.skipped.append(Skip(source, str(reason)))
        else:
            sources[record.key] = source
            reading.records.append(record)
    return reading


def _record(source: str, fields: Mapping[str, Any]) -> Record:
    text = {name: _text(name, value) for name, value in fields.items()}
    values: dict[str, Any] = {"code": unify_line_ends(text.get("code", ""))}
    for name, longest in (("title", 300), ("topic", 200), ("bundle", 200)):
        if name in text:
            values[name] = one_line(text[name])[:longest]
    if "statement" in text:
        values["statement"] = unify_line_ends(text["statement"]).strip()
    if kind := text.get("kind", "").strip():
        values["kind"] = _kind(kind)
    if "url" in text:
        values["url"] = _link(text["url"].strip())
    values["language"] = _language(text.get("language", "").strip() or language_of(values["code"]))
    if len(key := one_line(text.get("id", ""))) > 300:
        raise Refused("Its id is longer than 300 characters.")
    return Record(source, key, values, check_code(values["code"], values["language"]))


def _text(name: str, value: object) -> str:
    if isinstance(value, list | dict):
        raise Refused(f"Its {name} is not text.")
    return "" if value is None else storable(str(value))


def _kind(text: str) -> str:
    for kind, words in _KINDS.items():
        if any(word in text.casefold() for word in words):
            return kind.value
    raise Refused(f"Its kind, “{text[:40]}”, is neither example nor challenge.")


def _language(text: str) -> str:
    name = text.strip().casefold().rstrip("0123456789. ")
    for key, language in LANGUAGES.items():
        if name in (key, language.suffix[1:]):
            return key
    raise Refused(f"Its language, {text.strip()[:40]}, is not supported.")


def _link(url: str) -> str:
    try:
        Activity._meta.get_field("url").run_validators(url)
    except ValidationError as error:
        raise Refused("Its link is not a web address.") from error
    return url

"""From the values that a file holds to those that an activity can store."""

import html
import json
import re
from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError

from kcportal.common.errors import Refused
from kcportal.common.text import one_line, storable
from kcportal.courses.for_students import lines_with_gaps
from kcportal.courses.holds import HOLDS, Hold
from kcportal.courses.models import Activity, Kind
from kcportal.courses.programs import check_code, language_of
from kcportal.exchange.formats.doubts import doubt_about
from kcportal.exchange.formats.stubs import TO_DO, is_stub
from kcportal.exchange.formats.wording import kind_named
from recommender.syntax import language_named
from recommender.syntax.source import MAX_CHARACTERS, split_lines, unify_line_ends

_NOT_TEXT = ("blanks", "notes", "all_topics", "pictures", "blocks", "output")
_LONGEST_OUTPUT = 3_000  # characters
_TOGGLE = re.compile(r"\$\$toggle::([^\n$]*)\$\$")


def clean(fields: Mapping[str, Any]) -> tuple[str, dict[str, Any], int | None, list[str]]:
    """The id, the values that the source has, the line of a syntax error, and warnings."""
    text = {n: _text(n, value) for n, value in fields.items() if n not in _NOT_TEXT}
    code = unify_line_ends(text.get("code", ""))
    sample = code.strip() or text.get("starter", "").strip()
    language = text.get("language", "").strip() or (sample and language_of(sample))
    language = language and _language(language)
    is_exported = "hold" in fields  # by the portal itself, so there is nothing to guess
    if not is_exported and _is_only_a_stub(code, language, text):
        text |= {"starter": code, "kind": "challenge"}
        code = ""
    is_asked = (text.get("statement", "") + text.get("starter", "")).strip()
    if not code.strip() and is_asked and kind_named(text.get("kind", "")) == Kind.CHALLENGE:
        code, error_line = "", None
    else:
        code, error_line = (
            (code, check_code(code, language)) if is_exported else _mended(code, language)
        )
    values: dict[str, Any] = {"code": code, "language": language}
    warnings = [f"There is a syntax error on line {error_line}."] if error_line else []
    warnings += filter(None, [text.get("warning")])

    for name, longest in (
        ("title", 300),
        ("topic", 200),
        ("bundle", 200),
        ("section", 300),
        ("series", 300),
    ):
        if name in text:
            values[name] = one_line(text[name])[:longest].strip()
    if not values.get("title"):
        values.pop("title", None)
    if "statement" in text:
        values["statement"] = unify_line_ends(text["statement"]).strip()
    if "starter" in text:
        values["starter"] = unify_line_ends(text["starter"]) if text["starter"].strip() else ""
    if kind := kind_named(text.get("kind", "")):
        values["kind"] = kind
    elif text.get("kind", "").strip():
        warnings.append(
            f"Its kind, “{one_line(text['kind'])[:40]}”, is neither example nor challenge."
        )
    if "url" in text:
        try:
            values["url"] = Activity._meta.get_field("url").clean(text["url"].strip(), None)
        except ValidationError:
            warnings.append("Its link is not a web address, and is left out.")
    if not is_exported and (gaps := lines_with_gaps(code, language)):
        values["blanks"] = sorted(gaps)
    if text.get("blanks_in_doubt", "").strip().casefold() == "true":
        values["blanks_in_doubt"] = True
    values |= _by_line(fields, split_lines(code))
    values |= _of_a_lesson(fields)
    has_unknown_kind = not kind and bool(text.get("kind", "").strip())
    hold = (
        text["hold"] if is_exported else text.get("doubt") or doubt_about(values, has_unknown_kind)
    )
    values["hold"] = str(hold or "") if not hold or hold in HOLDS else Hold.CONCEALED.value
    if len(key := one_line(text.get("id", ""))) > 300:
        raise Refused("Its id is longer than 300 characters.")
    return key, values, error_line, warnings


def _is_only_a_stub(code: str, language: str, text: Mapping[str, str]) -> bool:
    """Whether the code is starter code alone.

    An example may show an empty function, so without a kind it has to ask for the work.
    """
    kind = kind_named(text.get("kind", ""))
    may_be = kind == Kind.CHALLENGE or (kind is None and TO_DO.search(code))
    return bool(may_be) and not text.get("starter", "").strip() and is_stub(code, language)


def _text(name: str, value: object) -> str:
    if isinstance(value, list | dict):
        raise Refused(f"Its {name} is not text.")
    text = "" if value is None else storable(str(value))
    if len(text) > MAX_CHARACTERS:
        raise Refused(f"Its {name} is longer than {MAX_CHARACTERS:,} characters.")
    return text


def _mended(code: str, language: str) -> tuple[str, int | None]:
    """Code copied from the web, if undoing what the web did to it is all that it needs."""
    if line := check_code(code, language):
        plain = unify_line_ends(
            storable(html.unescape(_TOGGLE.sub(lambda found: found[1].split("::")[0], code)))
        )
        if plain != code and plain.strip() and not check_code(plain, language):
            return plain, None
    return code, line


def _language(text: str) -> str:
    if language := language_named(text):
        return language.name
    raise Refused(f"Its language, {one_line(text)[:40]}, is not supported.")


def _by_line(fields: Mapping[str, Any], lines: list[str]) -> dict[str, Any]:
    def parsed(name: str) -> Any:
        value = fields[name]
        return json.loads(value.strip() or "null") if isinstance(value, str) else value

    found: dict[str, Any] = {}
    try:
        if "blanks" in fields:
            found["blanks"] = sorted(
                {int(n) for n in parsed("blanks") or [] if 0 < int(n) <= len(lines)}
            )
        if "notes" in fields:
            notes = {int(n): _text("note", note) for n, note in (parsed("notes") or {}).items()}
            found["notes"] = {str(n): note for n, note in notes.items() if 0 < n <= len(lines)}
    except (ValueError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise Refused(
            'Its blanks are not like [2, 3], or its notes not like {"2": "Why"}.'
        ) from error
    return found


def _of_a_lesson(fields: Mapping[str, Any]) -> dict[str, Any]:
    """An example's output and a puzzle's blocks, where it has them."""
    found: dict[str, Any] = {}
    if output := fields.get("output"):
        text = unify_line_ends(storable(str(output)))
        found["output"] = text if len(text) <= _LONGEST_OUTPUT else f"{text[:_LONGEST_OUTPUT]}…"
    try:
        blocks = fields.get("blocks") or []
        blocks = json.loads(blocks) if isinstance(blocks, str) else blocks
        if blocks:
            found["blocks"] = [_text("block", block) for block in blocks]
    except (ValueError, TypeError, RecursionError) as error:
        raise Refused('Its blocks are not like ["x = 1", "print(x)"].') from error
    return found


def outline_in(fields: Mapping[str, Any]) -> tuple[int, list[str]]:
    """What an export says of the order: the row's rank among bundled ones, and all the topics."""
    try:
        topics = fields.get("all_topics") or []
        topics = json.loads(topics) if isinstance(topics, str) else topics
        names = [one_line(name)[:200].strip() for name in topics]
        return int(fields.get("bundle_rank") or 0), names
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise Refused(
            'Its bundle_rank is not a number, or its all_topics not like ["Loops", "Lists"].'
        ) from error


def place_in(fields: Mapping[str, Any]) -> int | None:
    place = str(fields.get("place") or "")
    return int(place) if place.isdecimal() and len(place) < 10 else None


def pictures_in(fields: Mapping[str, Any]) -> dict[str, str]:
    pictures = fields.get("pictures")
    if not isinstance(pictures, dict):
        return {}
    return {storable(digest): storable(str(address)) for digest, address in pictures.items()}

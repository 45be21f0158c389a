"""A judged course: its activities, and for some challenges every example that would help.

It is a JSON file with `activities`, as in the JSONL export, and `judged`. Each of those has the id
of a `challenge`, the ids of its `best` and `fair` examples and of any that `spoils` it, and perhaps
a `draft` of its solution. Examples that no judge saw are listed as `unjudged`. With `by_groups`,
the best examples are merely those of the same bundle or chapter.
"""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from recommender.candidates import Field
from recommender.discovery.logic import train
from recommender.model import Document, Features, no_progress
from recommender.second_stage import Pairs, Seat
from recommender.settings import Settings

Row = dict[str, Any]
AS_IT_IS = "as it is"
_NOWHERE = {"place": 0, "topic": ""}


class Case(NamedTuple):
    """One challenge's candidates."""

    course: str
    variant: str
    by_groups: bool
    row: int
    candidates: np.ndarray
    pairs: Pairs
    is_best: np.ndarray
    helps: np.ndarray
    is_judged: np.ndarray
    series: np.ndarray
    has_best: bool  # in the whole course
    has_help: bool


def cases_of(path: Path, recipe: Settings | None = None) -> list[Case]:
    course = json.loads(path.read_text("utf-8"))
    return [
        case
        for variant, rows, judged in _variants(course)
        for case in cases_in(field_of(rows, recipe), path.stem, variant, course, rows, judged)
    ]


def _variants(course: Row) -> Iterator[tuple[str, list[Row], list[Row]]]:
    """The course as it is, with drafts and without solutions; each also out of its book's order."""
    rows, judged = course["activities"], course["judged"]
    variants = [(AS_IT_IS, rows, judged)]
    if drafts := {each["challenge"]: each["draft"] for each in judged if each.get("draft")}:
        drafted = [row | {"code": drafts.get(row["id"], row["code"])} for row in rows]
        variants.append(("with drafts", drafted, [j for j in judged if j["challenge"] in drafts]))
    solved = {row["id"] for row in rows if row["kind"] == "challenge" and row["code"]}
    if solved and not course.get("by_groups"):
        bare = [row | {"code": ""} if row["id"] in solved else row for row in rows]
        variants.append(
            ("without solutions", bare, [j for j in judged if j["challenge"] in solved])
        )
    for name, rows, judged in variants:
        yield name, rows, judged
        if any(row.get("place") for row in rows):
            yield f"{name}, in no order", [row | {"place": 0} for row in rows], judged
            yield f"{name}, in no order or topic", [row | _NOWHERE for row in rows], judged


def field_of(rows: list[Row], recipe: Settings | None = None) -> Field:
    documents = [document_of(row) for row in rows]
    model = train(documents, 0, no_progress, recipe)
    vectors, _, cues = zip(*map(model.profile, documents), strict=True)
    return Field(vectors, cues, list(seats_of(rows)))


def cases_in(
    field: Field, name: str, variant: str, course: Row, rows: list[Row], judged: list[Row]
) -> Iterator[Case]:
    ids = np.array([row["id"] for row in rows])
    series = np.array([row.get("series") or row["id"] for row in rows])
    languages = np.array([row["language"] for row in rows])
    is_example = np.array([row["kind"] == "example" for row in rows])
    by_groups = bool(course.get("by_groups"))
    for each in judged:
        row = int(np.argmax(ids == each["challenge"]))
        allowed = is_example & ~np.isin(ids, each.get("spoils", []))
        allowed &= by_groups or languages == languages[row]
        found, pairs = field.candidates(row, allowed)
        helping = [*each["best"], *each.get("fair", [])]
        yield Case(
            name,
            variant,
            by_groups,
            row,
            found,
            pairs,
            np.isin(ids[found], each["best"]),
            np.isin(ids[found], helping),
            ~np.isin(ids[found], course.get("unjudged", [])),
            series[found],
            has_best=bool(each["best"]),
            has_help=bool(helping),
        )


def document_of(row: Row) -> Document:
    names = "code language title statement starter section".split()
    document = Document(**{name: row.get(name) or "" for name in names})
    placed = replace(document, topic=row.get("topic"), place=row.get("place") or 0)
    placed.adopt(_features_of(document))
    return placed


@cache
def _features_of(document: Document) -> Features:
    return replace(document).features


def seats_of(rows: list[Row]) -> Iterator[Seat]:
    topics = list(dict.fromkeys(row["topic"] for row in rows if row.get("topic")))
    for number, row in enumerate(rows):
        step = topics.index(row["topic"]) if row.get("topic") else -1
        place = row.get("place") or 0
        section = hash((step, row["section"])) if place and row.get("section") else 0
        yield Seat(row["kind"] == "challenge", bool(row["code"]), step, section, place, number)

"""The map's cells, colours and path, in the coordinates of its SVG."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kcportal.curriculum.atlas import Atlas

SIZE = 60
COLOURINGS = {
    "density": "Number of activities",
    "topic": "Topic",
    "concept": "One concept",
    "distance": "Distance between cells",
}
_INK = "#2f7de1"
_PALETTE = ("#2f7de1", "#e8862e", "#22a37c", "#cf5bb4", "#c9b122", "#7f6ae0", "#dd5555", "#35b4cf")
_DEEPEST = 0.6  # so that text stays readable on it, in light and dark


class Cell(NamedTuple):
    number: int
    x: int
    y: int
    colour: str
    opacity: str
    value: str  # what its colour stands for
    activities: int
    guests: int
    concepts: list[str]


class Stop(NamedTuple):
    number: int
    x: int
    y: int


@dataclass(frozen=True)
class Drawing:
    columns: int
    width: int
    height: int
    cells: list[Cell]
    stops: list[Stop]

    @property
    def path(self) -> str:
        return " ".join(f"{stop.x},{stop.y}" for stop in self.stops)


def draw(atlas: Atlas, colouring: str, concept: str, guests: Sequence[int] = ()) -> Drawing:
    (rows, columns), visiting = atlas.som.shape, Counter(guests)
    cells = [
        Cell(
            cell,
            cell % columns * SIZE,
            cell // columns * SIZE,
            colour,
            f"{_DEEPEST * strength:.2f}",
            value,
            len(atlas.held[cell]),
            visiting[cell],
            atlas.concepts_in(cell),
        )
        for cell, (colour, strength, value) in enumerate(_paint(atlas, colouring, concept))
    ]
    return Drawing(columns, columns * SIZE, rows * SIZE, cells, _stops(atlas))


def _paint(atlas: Atlas, colouring: str, concept: str) -> list[tuple[str, float, str]]:
    held = [atlas.held[cell] for cell in range(len(atlas.som.cells))]
    if colouring == "topic":
        found = [Counter(atlas.coverage.programs[at].topic for at in members) for members in held]
        leads = [max(topics, key=topics.__getitem__, default=None) for topics in found]
        return [
            (_INK, 0, "")
            if lead is None
            else (_PALETTE[lead % len(_PALETTE)], 0.9, f"topic {lead + 1}")
            for lead in leads
        ]
    if colouring == "concept" and concept in atlas.concepts:
        weights = atlas.som.cells[:, atlas.concepts.index(concept)].clip(0, 1)
        return [(_INK, weight, f"{weight:.0%}") for weight in weights.tolist()]
    if colouring == "distance":
        rough = atlas.som.roughness()
        return [
            (_INK, (v - rough.min()) / (np.ptp(rough) or 1), f"{v:.1f}") for v in rough.tolist()
        ]
    fullest = max(*map(len, held), 1)
    return [(_INK, len(members) / fullest, "") for members in held]


def _stops(atlas: Atlas) -> list[Stop]:
    """Each topic stands on that one of its own cells which is nearest to all the others."""
    stops, crowding = [], Counter[int]()
    for topic, members in sorted(atlas.coverage.members.items()):
        places = atlas.som.positions[[atlas.cells[at] for at in members]]
        row, column = places[
            np.abs(places - np.median(places, axis=0)).sum(axis=1).argmin()
        ].tolist()
        earlier = crowding[cell := row * atlas.som.shape[1] + column]
        crowding[cell] += 1
        stops.append(
            Stop(
                topic + 1,
                column * SIZE + 12 + 18 * (earlier % 3),
                row * SIZE + 12 + 18 * (earlier // 3 % 3),
            )
        )
    return stops

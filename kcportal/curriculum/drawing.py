"""The map's cells, colours, key and path, in the coordinates of its SVG."""

from collections import Counter
from colorsys import hls_to_rgb
from dataclasses import dataclass
from textwrap import wrap
from typing import NamedTuple

import numpy as np

from kcportal.common.text import counted
from kcportal.curriculum.atlas import Atlas
from recommender.curriculum.coverage import count_by_group

WIDTH, HEIGHT = 96, 66  # of a cell
COLOURINGS = {
    "density": "Number of activities",
    "topic": "Topic",
    "concept": "One KC",
    "distance": "Distance between cells",
}
_INK = "#2f7de1"
_DEEPEST = 0.55  # so that text stays readable on it, in light and dark
_GOLDEN_ANGLE = 0.382  # of a turn
_LIGHTNESSES = (0.55, 0.33)  # in turn, which tells neighbouring hues apart


class Paint(NamedTuple):
    colour: str
    strength: float
    meaning: str = ""

    @property
    def opacity(self) -> str:
        return f"{_DEEPEST * self.strength:.2f}"


class Cell(NamedTuple):
    """A cell as it is drawn. Its numbers are texts, which a template prints far more quickly."""

    number: str
    corner: str
    paint: Paint
    activities: str
    guests: str
    traits: list[str]

    @property
    def label(self) -> list[str]:
        return wrap(self.traits[0], 16, max_lines=3, placeholder="…") if self.traits else []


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
    key: list[Paint]
    stops: list[Stop]

    @property
    def path(self) -> str:
        return " ".join(f"{stop.x},{stop.y}" for stop in self.stops)


def draw(
    atlas: Atlas, colouring: str, concept: str, has_path: bool, guests: Atlas | None
) -> Drawing:
    rows, columns = atlas.som.shape
    paints, key = _paints(atlas, colouring, concept)
    cells = [
        Cell(
            str(cell),
            f"{cell % columns * WIDTH} {cell // columns * HEIGHT}",
            paint,
            str(atlas.sizes[cell] or ""),
            str(guests.sizes[cell] or "") if guests else "",
            atlas.traits[cell] or (guests.traits[cell] if guests else []),
        )
        for cell, paint in enumerate(paints)
    ]
    if has_path and colouring != "topic":
        key += [paint._replace(strength=0) for paint in _topic_key(atlas)]
    stops = _stops(atlas) if has_path else []
    return Drawing(columns, columns * WIDTH, rows * HEIGHT, cells, key, stops)


def _paints(atlas: Atlas, colouring: str, concept: str) -> tuple[list[Paint], list[Paint]]:
    """The paint of each cell, and the entries of the key."""
    sizes = atlas.sizes.tolist()
    if colouring == "topic":
        key = _topic_key(atlas)
        is_of_topic = atlas.steps[:, None] == np.arange(len(key))
        counts = count_by_group(is_of_topic, atlas.cells, len(sizes))
        paints = [
            key[own.argmax()]._replace(meaning=f"topic {own.argmax() + 1}")
            if own.any()
            else Paint(_INK, 0)
            for own in counts
        ]
        return paints, key
    if colouring == "concept" and concept in atlas.names:
        users = atlas.counts[:, atlas.names.index(concept)].tolist()
        paints = [
            Paint(_INK, count / size, f"{count} with it") if count else Paint(_INK, 0)
            for count, size in zip(users, sizes, strict=True)
        ]
        return paints, _scale("None of its programs", f"All have “{concept}”")
    if colouring == "distance":
        rough = atlas.som.roughness()
        strengths = (rough - rough.min()) / (np.ptp(rough) or 1)
        paints = [Paint(_INK, strength) for strength in strengths.tolist()]
        return paints, _scale("Like the cells around it", "Unlike them")
    fullest = max(*sizes, 1)
    paints = [Paint(_INK, size / fullest) for size in sizes]
    return paints, _scale("Empty", counted(fullest, "activity"))


def _scale(low: str, high: str) -> list[Paint]:
    return [Paint(_INK, 0, low), Paint(_INK, 1, high)]


def _topic_key(atlas: Atlas) -> list[Paint]:
    # Evenly spaced hues, dealt out by the golden angle so that successive topics are far apart.
    places = (np.arange(len(atlas.topics)) * _GOLDEN_ANGLE % 1).argsort().argsort().tolist()
    key = []
    for step, topic in enumerate(atlas.topics):
        hue = (0.6 + places[step] / len(atlas.topics)) % 1
        parts = hls_to_rgb(hue, _LIGHTNESSES[places[step] % 2], 0.75)
        colour = "#" + bytes(round(255 * part) for part in parts).hex()
        key.append(Paint(colour, 1, f"{step + 1}. {topic}"))
    return key


def _stops(atlas: Atlas) -> list[Stop]:
    """The stops of the teaching path.

    Each topic stands on that one of its own cells which is nearest to their median.
    """
    stops = []
    crowding = Counter[tuple[int, int]]()
    for step in np.unique(atlas.steps[atlas.steps < len(atlas.topics)]).tolist():
        places = atlas.som.positions[atlas.cells[atlas.steps == step]]
        distances = np.abs(places - np.median(places, axis=0)).sum(axis=1)
        row, column = places[distances.argmin()].tolist()
        shift = 18 * (crowding[row, column] % 5)
        crowding[row, column] += 1
        stops.append(Stop(step + 1, column * WIDTH + 11 + shift, row * HEIGHT + 2))
    return stops

"""A learning curve in the coordinates of its SVG."""

from typing import NamedTuple

from recommender.learning.curves import Curve

_LEFT, _WIDTH, _BOTTOM, _HEIGHT = 44, 264, 140, 130


class Dot(NamedTuple):
    x: int
    is_labelled: bool
    value: int
    fitted: int
    low: int
    high: int


class Chart:
    def __init__(self, name: str, curve: Curve) -> None:
        self.name = name
        self.curve = curve
        points = curve["points"]
        self.dots = [
            Dot(
                x=round(_LEFT + _WIDTH * at / max(len(points) - 1, 1)),
                is_labelled=at % (len(points) // 8 + 1) == 0,
                value=_y(point["value"]),
                fitted=_y(point["fitted"]),
                low=_y(point["low"]),
                high=_y(point["high"]),
            )
            for at, point in enumerate(points)
        ]
        self.observed = " ".join(f"{dot.x},{dot.value}" for dot in self.dots)
        self.fitted = " ".join(f"{dot.x},{dot.fitted}" for dot in self.dots)
        self.grid = [(f"{share:.0%}", _y(share)) for share in (0, 0.5, 1)]


def _y(share: float) -> int:
    return round(_BOTTOM - _HEIGHT * min(share, 1))

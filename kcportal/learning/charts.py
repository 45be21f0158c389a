"""A learning curve in the coordinates of its SVG."""

from typing import Any

_LEFT, _WIDTH, _BOTTOM, _HEIGHT = 44, 264, 140, 130


def chart(points: list[dict[str, Any]]) -> dict[str, Any]:
    def y(share: float) -> int:
        return round(_BOTTOM - _HEIGHT * min(share, 1))

    dots = [
        {
            "x": round(_LEFT + _WIDTH * at / max(len(points) - 1, 1)),
            "is_labelled": at % (len(points) // 8 + 1) == 0,
            **{
                name: y(point[name]) for name in ("value", "low", "high", "fitted") if name in point
            },
        }
        for at, point in enumerate(points)
    ]
    return {
        "dots": dots,
        "observed": " ".join(f"{dot['x']},{dot['value']}" for dot in dots),
        "fitted": " ".join(f"{dot['x']},{dot['fitted']}" for dot in dots),
        "grid": [(f"{share:.0%}", y(share)) for share in (0, 0.5, 1)],
    }

"""The KC models that compete, and how a stored report of them reads."""

from typing import Any

from kcportal.recommendations.kcs import KcBook

# Each one's name, and what it takes to have it.
KC_MODELS = {
    "finder": ("KC-Finder's candidates", "code from ten students or more"),
    "patterns": ("The portal's KCs", "correct solutions, or problems linked to activities"),
    "blamed": ("The KCs of the mistakes", "failed and passing code"),
    "nodes": ("Syntax nodes", "correct solutions, or problems linked to activities"),
    "topics": ("Topics", "problems linked to activities that have topics"),
    "expert": ("The expert's Q-matrix", "an uploaded Q-matrix for these problems"),
    "single": ("One KC for everything", ""),
    "each": ("One KC for each problem", ""),
    "random": ("A random matrix", ""),
}
_OF_THE_PORTAL = ("patterns", "blamed")
TRIVIAL = ("single", "each", "random")


def named_models(report: dict[str, Any], book: KcBook) -> dict[str, dict[str, Any]]:
    """A report's KC models, the best first, with the names that the KCs have today."""
    return {
        model["key"]: model
        | {
            "name": KC_MODELS[model["key"]][0],
            "kcs": [
                kc | {"name": book.name(kc["key"]) if model["key"] in _OF_THE_PORTAL else kc["key"]}
                for kc in model["kcs"]
            ],
        }
        for model in report["models"]
    }

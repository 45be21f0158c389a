"""The KC models that compete, and how a stored report of them reads."""

from typing import NamedTuple

from kcportal.learning.reports import Report
from kcportal.recommendations.kcs import KcBook
from recommender.learning.contest import KcCurve, ModelFit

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


class NamedModel(NamedTuple):
    """A KC model's fit, with the names that its KCs have today."""

    name: str
    fit: ModelFit
    kcs: list[tuple[str, KcCurve]]


def named_models(report: Report, book: KcBook) -> dict[str, NamedModel]:
    """A report's KC models by key, the best first."""
    models = {}
    for fit in report["models"]:
        name_of = book.name if fit["key"] in _OF_THE_PORTAL else str
        kcs = [(name_of(kc["key"]), kc) for kc in fit["kcs"]]
        models[fit["key"]] = NamedModel(KC_MODELS[fit["key"]][0], fit, kcs)
    return models

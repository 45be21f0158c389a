from kcportal.recommendations.models.judgements import (
    BOTH_PRESENT,
    BriefVerdict,
    Choice,
    Decision,
    Pair,
    Rating,
    Ruling,
    SecondOpinion,
    Source,
    Verdict,
    VerdictQuerySet,
)
from kcportal.recommendations.models.kcs import KcEdit, KcExample
from kcportal.recommendations.models.versions import (
    ActivityVector,
    ModelFile,
    ModelVersion,
    StoredNeighbours,
)

__all__ = [
    "BOTH_PRESENT",
    "ActivityVector",
    "BriefVerdict",
    "Choice",
    "Decision",
    "KcEdit",
    "KcExample",
    "ModelFile",
    "ModelVersion",
    "Pair",
    "Rating",
    "Ruling",
    "SecondOpinion",
    "Source",
    "StoredNeighbours",
    "Verdict",
    "VerdictQuerySet",
]

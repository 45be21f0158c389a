from kcportal.recommendations.models.judgements import (
    BOTH_PRESENT,
    BriefVerdict,
    Decision,
    Pair,
    Rating,
    Ruling,
    Source,
    Verdict,
    VerdictQuerySet,
)
from kcportal.recommendations.models.kcs import KcExample, SkillEdit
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
    "Decision",
    "KcExample",
    "ModelFile",
    "ModelVersion",
    "Pair",
    "Rating",
    "Ruling",
    "SkillEdit",
    "Source",
    "StoredNeighbours",
    "Verdict",
    "VerdictQuerySet",
]

"""The quality report, as it is stored."""

from typing import TypedDict


class Figures(TypedDict):
    name: str  # of the ranker
    mrr: float | None
    finding: dict[str, dict[str, dict[str, float]]]  # by what is sought, metric, and mean or bound
    structure: dict[str, float | None]


class Miss(TypedDict):
    rank: int | None
    activities: list[int]  # the one that was asked about, its bundle-mate, and what came first


class Report(TypedDict):
    version: int | None
    method: str
    queries: int
    first: int
    within_five: int
    baselines: bool
    rankers: list[Figures]
    failed: dict[str, str]  # the reason, by ranker
    remarks: list[str]
    misses: list[Miss]

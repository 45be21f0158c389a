"""The analysis of a data set, as it is stored and as the API gives it.

A problem goes by its place in `problem_details`.
"""

from typing import NotRequired, TypedDict

from recommender.learning.contest import ModelFit
from recommender.learning.curves import ModelledCurve


class Filter(TypedDict):
    on: bool
    first_attempts: int  # that it leaves out when it is on


class ProblemDetails(TypedDict):
    """The figures are withheld for a problem that too few students tried."""

    id: str
    title: str
    language: str
    students: NotRequired[int]
    failed: NotRequired[int]
    failure: NotRequired[str]  # a typical one
    solution: NotRequired[str]


class Side(TypedDict):
    code: str
    lines: list[tuple[int, float]]  # with the network's attention
    value: float
    is_correct: bool


class Contrast(TypedDict):
    """The submissions to one problem with a candidate's lowest and highest value."""

    problem: int
    sides: list[Side]


class Candidate(ModelledCurve):
    name: str
    problems: list[int]
    contrast: Contrast | None
    nearest: list[str]  # the portal's KCs on the lines that it attends to


class FinderReport(TypedDict):
    auc: float | None
    auc_by_split: list[float]
    baselines: dict[str, float | None]
    q_matrix: list[list[int]]
    candidates: list[Candidate]


class Report(FinderReport):
    students: int
    problems: int
    first_attempts: int
    seed: int
    filters: dict[str, Filter]
    problem_details: list[ProblemDetails]
    models: list[ModelFit]  # the best first
    late_errors: dict[str, tuple[int, int] | None]  # failures and attempts, by KC

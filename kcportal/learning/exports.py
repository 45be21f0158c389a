"""A data set's results as tables."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

from kcportal.common.tables import Table
from kcportal.learning.models import Analysis, DataSet

_MADE_UP_START = datetime(2000, 1, 1, tzinfo=UTC)


def q_matrix(report: dict[str, Any], model: dict[str, Any]) -> Table:
    rows = (
        (problem["id"], *(int(at in kc["problems"]) for kc in model["kcs"]))
        for at, problem in enumerate(report["problem_details"])
    )
    return Table(["problem", *(kc["name"] for kc in model["kcs"])], rows)


def values(analysis: Analysis) -> Table:
    """KC-Finder's error rate for each first attempt and candidate."""
    attempts = analysis.data_set.attempts.values_list("pk", "student", "problem__key", "is_correct")
    stored, names = analysis.values, [each["name"] for each in analysis.report["candidates"]]
    rows = ((*facts, *stored[str(pk)]) for pk, *facts in attempts if str(pk) in stored)
    return Table(["student", "problem", "correct", *names], rows)


def datashop(data_set: DataSet, report: dict[str, Any], model: dict[str, Any]) -> Table:
    """Transactions. An attempt without a time gets a made-up one that keeps its place."""
    kcs = {
        problem["id"]: [kc["name"] for kc in model["kcs"] if at in kc["problems"]]
        for at, problem in enumerate(report["problem_details"])
    }
    width = max(map(len, kcs.values()))

    def rows() -> Iterator[list[object]]:
        latest: dict[str, datetime] = {}
        columns = "student", "problem__key", "made_at", "is_correct"
        for student, problem, made_at, is_correct in data_set.attempts.values_list(*columns):
            latest[student] = made_at or latest.get(student, _MADE_UP_START) + timedelta(seconds=1)
            time, outcome = (
                f"{latest[student]:%Y-%m-%d %H:%M:%S}",
                "CORRECT" if is_correct else "INCORRECT",
            )
            tags = (kcs.get(problem, []) + [""] * width)[:width]
            yield [student, student, time, data_set.name, problem, 1, "Submit", outcome, *tags]

    columns = ["Anon Student Id", "Session Id", "Time", "Level (Course)", "Problem Name"]
    columns += ["Problem View", "Step Name", "Outcome", *[f"KC ({model['key']})"] * width]
    return Table(columns, rows(), separator="\t")

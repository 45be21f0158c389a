"""A data set's results as tables."""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import chain
from typing import Any

from kcportal.common.tables import Table
from kcportal.common.text import one_line
from kcportal.learning.groups import Grouper
from kcportal.learning.kc_models import NamedModel
from kcportal.learning.models import Analysis, DataSet, Mistake
from kcportal.learning.reports import Report

_MADE_UP_START = datetime(2000, 1, 1, tzinfo=UTC)
_LONGEST_LEVEL = 100
_SIGNS = {"=": "equals", "+": "plus", "-": "minus", "@": "at", '"': "quote"}


def attempts(data_set: DataSet) -> Table:
    def rows() -> Iterator[tuple[Any, ...]]:
        tries = Counter[tuple[str, str]]()
        orders = _orders(data_set)
        columns = "pk", "student", "problem__key", "is_correct", "code"
        for pk, student, problem, is_correct, code in data_set.attempts.values_list(
            *columns
        ).iterator():
            tries[student, problem] += 1
            yield (
                student,
                problem,
                tries[student, problem],
                orders[pk],
                int(is_correct),
                code,
            )

    return Table(["student", "problem", "attempt", "order", "correct", "code"], rows())


def mistakes(data_set: DataSet) -> Table:
    """A row for each suspected line. Where none is suspected, an attempt has one row without."""

    def rows() -> Iterator[tuple[Any, ...]]:
        grouper = Grouper(data_set)
        orders = _orders(data_set)
        found = Mistake.objects.filter(attempt__data_set=data_set).order_by("attempt")
        columns = "attempt__problem", "attempt__problem__key", "attempt", "kind", "kc"
        for at, problem, attempt, kind, kc, suspects in found.values_list(*columns, "suspects"):
            names = (
                kc and grouper.book.name(grouper.book.head(kc)),
                grouper.key_and_name(at, kind)[1],
            )
            for rank, line in enumerate(suspects or [""], 1):
                yield problem, orders[attempt], rank, line, *names

    return Table(["problem", "order", "rank", "line", "kc", "mistake"], rows())


def _orders(data_set: DataSet) -> dict[int, float]:
    """Each attempt's order as the log gave it or, if it gave none, its place in time from 1."""
    logged = dict(data_set.attempts.order_by("made_at", "pk").values_list("pk", "order"))
    if not any(logged.values()):
        return {pk: place for place, pk in enumerate(logged, 1)}
    return {pk: int(order) if order.is_integer() else order for pk, order in logged.items()}


def q_matrix(report: Report, model: NamedModel) -> Table:
    rows = (
        (problem["id"], *(int(at in kc["problems"]) for _, kc in model.kcs))
        for at, problem in enumerate(report["problem_details"])
    )
    return Table(["problem", *(name for name, _ in model.kcs)], rows)


def values(analysis: Analysis) -> Table:
    """KC-Finder's error rate for each first attempt and candidate."""
    attempts = analysis.data_set.attempts.values_list("pk", "student", "problem__key", "is_correct")
    stored = analysis.values
    names = [each["name"] for each in analysis.report["candidates"]]
    rows = ((*facts, *stored[str(pk)]) for pk, *facts in attempts if str(pk) in stored)
    return Table(["student", "problem", "correct", *names], rows)


def datashop(data_set: DataSet, report: Report, model: NamedModel) -> Iterator[str]:
    """The attempts as DataShop transactions.

    One without a time gets a made-up one that keeps its place.
    """
    kcs = {
        problem["id"]: [name for name, kc in model.kcs if at in kc["problems"]]
        for at, problem in enumerate(report["problem_details"])
    }
    width = max(map(len, kcs.values()))

    def rows() -> Iterator[list[str]]:
        latest: dict[str, datetime] = {}
        columns = "student", "problem__key", "made_at", "is_correct"
        for student, problem, made_at, is_correct in data_set.attempts.values_list(*columns):
            latest[student] = made_at or latest.get(student, _MADE_UP_START) + timedelta(seconds=1)
            time = f"{latest[student]:%Y-%m-%d %H:%M:%S}"
            outcome = "CORRECT" if is_correct else "INCORRECT"
            tags = (kcs.get(problem, []) + [""] * width)[:width]
            level = in_words(data_set.name)[:_LONGEST_LEVEL]
            yield [student, student, time, level, problem, "1", "Submit", outcome, *tags]

    columns = ["Anon Student Id", "Session Id", "Time", "Level (Course)", "Problem Name"]
    columns += ["Problem View", "Step Name", "Outcome", *[f"KC ({model.fit['key']})"] * width]
    return ("\t".join(map(in_words, row)) + "\n" for row in chain([columns], rows()))


def in_words(name: str) -> str:
    """A name that is safe in a DataShop file.

    DataShop knows no quoting, so a start that a spreadsheet would act on is spelled out.
    """
    name = one_line(name)
    rest = name.lstrip(" ".join(_SIGNS))
    signs = [_SIGNS[sign] for sign in name.removesuffix(rest) if sign in _SIGNS]
    return " ".join([*signs, rest]).strip()

"""Finding the mistake in each failed attempt of a data set, a problem at a time."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Any

from django.db import transaction

from kcportal.common.batches import delete_in_batches, write_in_batches
from kcportal.jobs.derived import basis_of
from kcportal.jobs.runs import Run
from kcportal.learning.first_attempts import language_among
from kcportal.learning.groups import follow_mistakes
from kcportal.learning.lending import lend_attempts
from kcportal.learning.linking import link_what_is_certain
from kcportal.learning.models import Attempt, DataSet, Mistake, Problem
from recommender.extractor import examiner_version
from recommender.kcs.vocabulary import is_basic
from recommender.learning.submissions import Submission
from recommender.mistakes.examiner import Examiner, kc_behind
from recommender.model import Progress

_WAYS_KEPT = 3
_SOLUTIONS_SORTED = 30
_TRIES_AROUND = 2  # on each side


def mistakes_basis(data_set: DataSet) -> str:
    return basis_of(examiner_version(), data_set.changed_at.timestamp())


def diagnose(data_set: DataSet, run: Run, progress: Progress) -> None:
    """Find and store the mistakes of the problems whose attempts have changed."""
    if data_set.mistakes_basis == (basis := mistakes_basis(data_set)):
        return
    stored = DataSet.objects.filter(pk=data_set.pk)
    stored.update(mistakes_basis="")
    problems = list(data_set.problems.all())
    for done, problem in enumerate(problems):
        progress("Finding the mistakes", done / len(problems))
        if problem.basis != (own_basis := _basis_of(problem)):
            _diagnose(problem, own_basis, run)
    with transaction.atomic():
        run.confirm()
        stored.update(mistakes_basis=basis)
    data_set.mistakes_basis = basis
    link_what_is_certain(data_set)
    lend_attempts(data_set.course)


def _basis_of(problem: Problem) -> str:
    attempts = problem.saved_attempts.order_by("pk").values_list("pk", "is_correct")
    return basis_of(examiner_version(), list(attempts))


def _diagnose(problem: Problem, basis: str, run: Run) -> None:
    def save(mistakes: list[Mistake]) -> None:
        run.confirm()
        Mistake.objects.bulk_create(mistakes, ignore_conflicts=True)

    case = _Case(problem)
    mistakes = list(case.mistakes())
    stored = Problem.objects.filter(pk=problem.pk)
    stored.update(basis="")  # no page then shows its mistakes, so they can go a few at a time
    follow_mistakes(problem, {each.attempt_id: each.kind for each in mistakes})
    delete_in_batches(Mistake.objects.filter(attempt__problem=problem))
    write_in_batches(mistakes, save)
    stored.update(basis=basis, language=case.language, outcomes=case.outcomes(), ways=case.ways())


class _Case:
    """All attempts at one problem."""

    def __init__(self, problem: Problem) -> None:
        self._histories: dict[str, list[Attempt]] = defaultdict(list)
        for attempt in problem.saved_attempts:
            self._histories[attempt.student].append(attempt)
        attempts = [attempt for history in self._histories.values() for attempt in history]
        attempts.sort(key=lambda attempt: attempt.pk)  # pseudonyms differ from portal to portal
        self._passing = [attempt for attempt in attempts if attempt.is_correct and attempt.code]
        self.language = language_among([each.code for each in self._passing or attempts])
        self._submission = cache(partial(Submission, language=self.language))

    def outcomes(self) -> dict[str, int]:
        histories = self._histories.values()
        passed = sum(any(attempt.is_correct for attempt in history) for history in histories)
        return {
            "tried": len(histories),
            "passed_at_once": sum(history[0].is_correct for history in histories),
            "passed_in_the_end": passed,
            "gave_up": len(histories) - passed,
        }

    def mistakes(self) -> Iterator[Mistake]:
        numbers = {self._submission(attempt.code): attempt.pk for attempt in self._passing}
        examiner = Examiner([self._submission(each.code) for each in self._passing])
        find = cache(examiner.mistake_in)
        for history in self._histories.values():
            mended: Attempt | None = None
            ended_on = None
            for at, attempt in reversed(list(enumerate(history))):
                if attempt.is_correct:
                    mended = attempt
                elif attempt.code:
                    own_repair = self._submission(mended.code) if mended and mended.code else None
                    tries = self._tries_around(history, at)
                    found = find(self._submission(attempt.code), own_repair, tries)
                    ended_on = ended_on or found.key
                    yield Mistake(
                        attempt_id=attempt.pk,
                        kind=found.key,
                        kc=kc_behind(found.key),
                        suspects=found.suspects,
                        change=found.change,
                        repair_id=numbers[found.repair] if found.repair else None,
                        repair_lines=found.repair_lines,
                        is_overcome=bool(mended) or found.key != ended_on,
                    )

    def _tries_around(self, history: list[Attempt], at: int) -> tuple[Submission, ...]:
        around = history[max(0, at - _TRIES_AROUND) : at + _TRIES_AROUND + 1]
        failed = (each.code for each in around if each.code and not each.is_correct)
        return tuple(self._submission(code) for code in failed if code != history[at].code)

    def ways(self) -> list[dict[str, Any]]:
        """The main ways in which it was solved.

        Solutions that show the same KCs solve it the same way. Each student counts once, and in a
        large class only the first few do.
        """
        latest = list({attempt.student: attempt for attempt in self._passing}.values())
        groups = defaultdict(list)
        for attempt in latest[:_SOLUTIONS_SORTED]:
            shown = self._submission(attempt.code).kcs_by_line.values()
            groups[frozenset(key for keys in shown for key in keys if not is_basic(key))].append(
                attempt
            )
        largest = sorted(groups.items(), key=lambda group: -len(group[1]))[:_WAYS_KEPT]
        return [
            {"kcs": sorted(kcs), "students": len(attempts), "attempt": _most_usual(attempts).pk}
            for kcs, attempts in largest
        ]


def _most_usual(attempts: Sequence[Attempt]) -> Attempt:
    counts = Counter(attempt.code for attempt in attempts)
    return min(attempts, key=lambda attempt: (-counts[attempt.code], len(attempt.code)))

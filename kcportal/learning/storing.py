"""Adding a log's rows to a data set: each once, in its place, with its latest grade."""

import hmac
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import groupby

from kcportal.courses.models import Course
from kcportal.learning.anonymity import Anonymiser
from kcportal.learning.models import Attempt, DataSet, PseudonymKey
from kcportal.learning.reading import Submissions
from kcportal.learning.reading.events import Event


def compare_attempts(
    course: Course, data_set: DataSet, found: Submissions, problems: Mapping[str, int]
) -> tuple[list[Attempt], list[Attempt]]:
    """The attempts that are new, and those that had been graded otherwise. None is saved yet."""
    events = found.events
    anonymiser = Anonymiser(found.identities)
    keyed = _keyed_hash(course)
    pseudonym = cache(lambda student: keyed(student)[:20])
    known = dict(data_set.attempts.order_by().values_list("fingerprint", "pk"))
    prints = list(_fingerprints(events, keyed, flipped=False))
    overtaken = known.keys() - set(prints)
    flips = _fingerprints(events, keyed, flipped=True) if overtaken else [""] * len(events)

    # Gradescope gives an attempt's code only while it is the latest, and then lists it without.
    is_codeless = any(event.made_at and not event.code for event in events)
    with_code = (
        data_set.attempts.exclude(code="").order_by() if is_codeless else Attempt.objects.none()
    )
    moments = set(with_code.values_list("student", "problem", "made_at"))

    fresh = []
    regraded = []
    for event, own, flipped in zip(events, prints, flips, strict=True):
        moment = pseudonym(event.student), problems[event.problem], event.made_at
        if event.made_at and not event.code and moment in moments:
            continue
        # Without a place in time or code, a row with the other grade is another attempt.
        is_the_same = flipped in overtaken and (event.made_at or event.order or event.code)
        if own not in known and is_the_same:
            regraded.append(
                Attempt(pk=known[flipped], is_correct=event.is_correct, fingerprint=own)
            )
        elif own not in known:
            fresh.append((event, own))
    parts = _Parts(data_set)
    added = []
    for _, rows in groupby(fresh, lambda row: row[0].file):
        attempts = [
            Attempt(
                problem_id=problems[event.problem],
                student=pseudonym(event.student),
                made_at=event.made_at,
                order=event.order,
                is_correct=event.is_correct,
                code=anonymiser.without_identities(event.code, event.student.casefold()),
                fingerprint=own,
            )
            for event, own in rows
        ]
        parts.place(attempts)
        added += attempts
    return added, regraded


class _Parts:
    """Numbers the parts of a log.

    A file whose order starts over, as each week's may, comes after those before it.
    """

    def __init__(self, data_set: DataSet) -> None:
        rows = data_set.attempts.filter(made_at=None).order_by()
        self._part = max(rows.values_list("part", flat=True).distinct(), default=0)
        self._taken = set(rows.filter(part=self._part).values_list("student", "order"))

    def place(self, attempts: Sequence[Attempt]) -> None:
        places = {(attempt.student, attempt.order) for attempt in attempts if not attempt.made_at}
        lowest = [min((order for _, order in each), default=-1) for each in (places, self._taken)]
        if places and (lowest[0] == lowest[1] or places & self._taken):
            self._part = self._part + 1
            self._taken = set()
        self._taken |= places
        for attempt in attempts:
            attempt.part = self._part


def _fingerprints(
    events: Sequence[Event], keyed: Callable[[str], str], flipped: bool
) -> Iterator[str]:
    """A distinct digest for each row.

    Two rows may be alike in everything, as a student can submit twice in a minute.
    """
    repeats = Counter[str]()
    for event in events:
        when = str(event.made_at or event.order)
        is_correct = event.is_correct != flipped
        digest = keyed(repr((event.student, event.problem, when, is_correct, event.code)))
        repeats[digest] += 1
        yield keyed(f"{digest} {repeats[digest]}")[:32]


def _keyed_hash(course: Course) -> Callable[[str], str]:
    key = PseudonymKey.objects.get_or_create(course=course)[0].secret.encode()
    return lambda text: hmac.digest(key, text.encode(), "sha256").hex()

"""What students get of a bundle, or of an activity by itself. Every way out asks here.

An activity stays back if its import held it. Until an instructor confirms it, it also stays back
if it spoils a challenge in its bundle, itself included, or solves any other one of its lesson.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple

from kcportal.common.precedence import give_way
from kcportal.courses.for_students import StudentActivity, without_solution
from kcportal.courses.models import Activity, Course, Kind
from recommender.spoilers import Exposed, Secret, Spoiler

# Both work their tokens out once, so an equal one is kept for the next page.
_exposed = lru_cache(2048)(Exposed)
_secret = lru_cache(2048)(Secret)


class Leak(NamedTuple):
    activity: int
    challenge: int
    spoiler: Spoiler
    digest: str  # by which it is confirmed


class Secrets:
    """What the challenges of a lesson leave to their students."""

    def __init__(self, activities: Sequence[Activity]) -> None:
        challenges = [each for each in activities if each.kind == Kind.CHALLENGE]
        self._secrets = [(each.pk, _secret_of(each)) for each in challenges]
        self._puzzles = {each.pk for each in challenges if each.blocks}
        self._stand_ins = [
            (each.pk, replace(_secret_of(each), solution=each.stand_in))
            for each in challenges
            if each.stand_in and not each.code
        ]

    def leaks_in(self, shown: StudentActivity, beside: Sequence[int]) -> Iterator[Leak]:
        """Any spoiler for the challenges that it stands `beside`, and the others' solutions."""
        prose = "\n".join([shown.title, shown.statement, *shown.notes.values()])
        code = "\n".join([shown.code, *shown.blocks])
        exposed = _exposed(prose, code, shown.language, shown.kind == Kind.EXAMPLE)
        # A draft is written from its own statement, and may well repeat the code in that.
        stand_ins = [(pk, secret) for pk, secret in self._stand_ins if pk != shown.pk]
        for pk, secret in self._secrets + stand_ins:
            # A challenge's own code is judged when it is chosen. It may differ by just one word.
            # Nor do the shuffled blocks of one puzzle give the order of another.
            is_by_prose = pk == shown.pk or (shown.blocks and pk in self._puzzles)
            text = _exposed(prose, "", shown.language, False) if is_by_prose else exposed
            if pk in beside:
                spoiler = secret.spoiled_by(text)
            else:
                spoiler = Spoiler.SOLUTION if secret.is_solved_in(text) else None
            if spoiler:
                digest = sha256(repr((text, secret)).encode(errors="replace")).hexdigest()[:32]
                yield Leak(shown.pk, pk, spoiler, digest)


class Guard:
    def __init__(self, course: Course) -> None:
        self.confirmed = set(course.confirmations.values_list("digest", flat=True))

    def for_students(
        self, activity: Activity, secrets: Secrets, beside: Sequence[int]
    ) -> StudentActivity | None:
        """What students get of an activity, if anything."""
        give_way()
        if activity.hold:
            return None
        shown = without_solution(activity)
        is_stopped = self._stops(shown, secrets, beside)
        if is_stopped and activity.kind == Kind.CHALLENGE:
            shown = replace(shown, code="", blocks=())  # its statement may do no harm
            is_stopped = self._stops(shown, secrets, beside)
        is_empty = not (shown.statement.strip() or shown.code.strip() or shown.blocks)
        return None if is_stopped or is_empty else shown

    def _stops(self, shown: StudentActivity, secrets: Secrets, beside: Sequence[int]) -> bool:
        return any(leak.digest not in self.confirmed for leak in secrets.leaks_in(shown, beside))


def _secret_of(challenge: Activity) -> Secret:
    wording = f"{challenge.title}.\n\n{challenge.statement}"
    given = without_solution(challenge).code if challenge.code else challenge.starter
    return _secret(wording, challenge.code, given, tuple(challenge.blanks), challenge.language)

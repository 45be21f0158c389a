"""What students get of a bundle, or of an activity by itself. Every way out asks here.

An activity stays back if its import held it. It also stays back if it spoils a challenge that it
stands beside, itself included, until an instructor confirms it.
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
    """What the challenges among some activities leave to their students."""

    def __init__(self, activities: Sequence[Activity]) -> None:
        challenges = [each for each in activities if each.kind == Kind.CHALLENGE]
        self._secrets = [(each.pk, _secret_of(each)) for each in challenges]
        self._stand_ins = [
            (each.pk, replace(_secret_of(each), solution=each.stand_in))
            for each in challenges
            if each.stand_in and not each.code
        ]

    def leaks_in(self, shown: StudentActivity) -> Iterator[Leak]:
        prose = "\n".join([shown.title, shown.statement, *shown.notes.values()])
        exposed = _exposed(prose, shown.code, shown.language, shown.kind == Kind.EXAMPLE)
        # A draft is written from its own statement, and may well repeat the code in that.
        stand_ins = [(pk, secret) for pk, secret in self._stand_ins if pk != shown.pk]
        for pk, secret in self._secrets + stand_ins:
            # A challenge's own code is judged when it is chosen. It may differ by just one word.
            text = _exposed(prose, "", shown.language, False) if pk == shown.pk else exposed
            if spoiler := secret.spoiled_by(text):
                digest = sha256(repr((text, secret)).encode(errors="replace")).hexdigest()[:32]
                yield Leak(shown.pk, pk, spoiler, digest)

    def are_kept_by(self, shown: StudentActivity) -> bool:
        return not any(self.leaks_in(shown))


class Guard:
    def __init__(self, course: Course) -> None:
        self.confirmed = set(course.confirmations.values_list("digest", flat=True))

    def for_students(
        self, members: Sequence[Activity], wanted: Sequence[Activity] | None = None
    ) -> Iterator[StudentActivity]:
        """What students get of these members of one bundle, or of the `wanted` ones among them."""
        secrets = Secrets(members)
        for member in members if wanted is None else wanted:
            give_way()
            if member.hold:
                continue
            shown = without_solution(member)
            if member.kind == Kind.CHALLENGE and self._stops(shown, secrets):
                shown = replace(shown, code="")  # its statement may do no harm
            if (shown.statement + shown.code).strip() and not self._stops(shown, secrets):
                yield shown

    def _stops(self, shown: StudentActivity, secrets: Secrets) -> bool:
        return any(leak.digest not in self.confirmed for leak in secrets.leaks_in(shown))


def leaks_among(members: Sequence[Activity]) -> list[Leak]:
    """All that members of one bundle give away, whether confirmed or not."""
    secrets = Secrets(members)
    shown = (without_solution(member) for member in members if not member.hold)
    return [leak for each in shown for leak in secrets.leaks_in(each)]


def _secret_of(challenge: Activity) -> Secret:
    wording = f"{challenge.title}.\n\n{challenge.statement}"
    given = without_solution(challenge).code if challenge.code else challenge.starter
    return _secret(wording, challenge.code, given, tuple(challenge.blanks), challenge.language)

"""What people's word does to a pair, at once and whatever the model thinks of it."""

from collections import defaultdict
from collections.abc import Collection
from enum import StrEnum

from django.db.models import Q

from kcportal.courses.models import Activity, Course
from kcportal.recommendations.catalogue import Catalogue
from kcportal.recommendations.entries import Entry
from kcportal.recommendations.models import Rating, Ruling, SecondOpinion, Verdict


class Standing(StrEnum):
    """What people said of a pair. A later member overrules an earlier one."""

    SUGGESTED = "suggested"  # by a language model
    GOOD = "good"
    WRONG = "wrong"
    CHOSEN = "chosen"  # as a challenge's help
    BLOCKED = "blocked"
    PINNED = "pinned"


LIFTED = (Standing.PINNED, Standing.CHOSEN, Standing.GOOD, Standing.SUGGESTED)
TURNED_DOWN = (Standing.WRONG, Standing.BLOCKED)
_BY_RULING: dict[str, Standing] = {Ruling.PIN: Standing.PINNED, Ruling.BLOCK: Standing.BLOCKED}


def judged_pairs(
    course: Course, about: Collection[int] | None = None
) -> dict[frozenset[int], Standing]:
    """The pairs that chosen help, verdicts or else a language model's choice lift or lower.

    One verdict of wrong outweighs any that are good.
    """
    verdicts = Verdict.objects.fresh().order_by()
    # Without the course, the database goes by the indexes of the few activities.
    verdicts = verdicts.filter(course=course) if about is None else verdicts.about(about)
    opinions = SecondOpinion.current_in(course)
    choices = course.choices.final().exclude(example=None)
    if about is not None:
        is_about = Q(challenge__in=about) | Q(example__in=about)
        opinions = opinions.filter(is_about)
        choices = choices.filter(is_about)
    chosen = map(frozenset, choices.values_list("challenge", "example"))
    suggested = set(map(frozenset, opinions.values_list("challenge", "example")))
    good = []
    wrong = []
    for activity, recommended, better, rating in verdicts.values_list(
        "activity", "recommended", "better", "rating"
    ):
        suggested.discard(frozenset((activity, recommended)))
        if better and better != activity:
            good.append(frozenset((activity, better)))
        if rating == Rating.GOOD:
            good.append(frozenset((activity, recommended)))
        elif rating == Rating.WRONG:
            wrong.append(frozenset((activity, recommended)))
    found = dict.fromkeys(suggested, Standing.SUGGESTED) | dict.fromkeys(good, Standing.GOOD)
    return found | dict.fromkeys(wrong, Standing.WRONG) | dict.fromkeys(chosen, Standing.CHOSEN)


class Standings:
    """The standing of the pairs of a catalogue.

    What turns a pair down also covers the identical copies of both, or one would take its place.
    """

    def __init__(self, catalogue: Catalogue, about: Collection[int] | None = None) -> None:
        self._catalogue = catalogue
        self._pairs: dict[int, dict[int, Standing]] = defaultdict(dict)  # by rows
        for (one, other), standing in judged_pairs(catalogue.course, about).items():
            self._note(one, other, standing)
        for one in catalogue.decisions if about is None else about:
            for other, decision in catalogue.decisions.get(one, {}).items():
                self._note(one, other, _BY_RULING[decision.ruling])
        self._rows_by_identity = defaultdict(list)
        for row in self._pairs:
            self._rows_by_identity[catalogue.identities[row]].append(row)

    def _note(self, one: int, other: int, standing: Standing) -> None:
        row_of = self._catalogue.row_of
        if one in row_of and other in row_of:
            self._pairs[row_of[one]][row_of[other]] = standing
            self._pairs[row_of[other]][row_of[one]] = standing

    def of(self, activity: Activity | Entry) -> dict[int, Standing]:
        """The standing of an activity's matches, by row. Most have none."""
        catalogue = self._catalogue
        if (row := catalogue.row_of.get(activity.pk)) is None:
            return {}
        found = list(self._pairs.get(row, {}).items())
        for twin in self._rows_by_identity.get(catalogue.identities[row], ()):
            for other, standing in self._pairs[twin].items():
                if standing in TURNED_DOWN:
                    found += [(copy, standing) for copy in catalogue.copies_of(other)]
        strength = list(Standing).index
        strongest = dict(sorted(found, key=lambda each: strength(each[1])))
        strongest.pop(row, None)
        return strongest


def standings_of(catalogue: Catalogue, activity: Activity | Entry) -> dict[int, Standing]:
    """`Standings.of`, reading only the verdicts that bear on this activity."""
    if (row := catalogue.row_of.get(activity.pk)) is None:
        return {}
    return Standings(catalogue, catalogue.pks[catalogue.copies_of(row)].tolist()).of(activity)


def rows_with(standings: dict[int, Standing], *wanted: Standing) -> list[int]:
    return [row for row, standing in standings.items() if standing in wanted]

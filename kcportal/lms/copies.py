"""Which courses are copies of each other, and which of their topics and bundles correspond.

Both are told from the activities, so a renamed topic is found, and so is a course that was
imported anew for the next term.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable

from django.db.models import Count, Exists, OuterRef

from kcportal.bundles.models import Placement
from kcportal.courses.models import Activity, Course
from kcportal.publishing.models import Publication

_INHERITED_TERMS = ("opens_at", "only_chosen_help", "helps_with_attempts")


def copies_of(course: Course, among: Iterable[Course]) -> list[Course]:
    """The other courses that have over half of this one's activities, the newest first."""
    others = {each.pk: each for each in among if each != course}
    same = course.activities.filter(key=OuterRef("key"), title=OuterRef("title"))
    shared = Activity.objects.filter(Exists(same), course__in=others)
    counts = shared.values("course").annotate(count=Count("pk"))
    enough = counts.filter(count__gt=course.activities.count() // 2).order_by("-course_id")
    return [others[row["course"]] for row in enough]


def counterparts(original: Course, copy: Course, publishing: bool) -> dict[int, int]:
    """Map the numbers of the original's publications to those of the copy's.

    One that the copy lacks is made. It counts as withdrawn unless `publishing` is set, so that
    its links begin to work when the instructor publishes it.
    """
    topics = _corresponding(_topics_of(original), _topics_of(copy))
    bundles = _corresponding(_bundles_of(original), _bundles_of(copy))
    numbers = {}
    for publication in Publication.with_withdrawn.filter(course=original).order_by("is_withdrawn"):
        subject = {
            "topic_id": topics.get(publication.topic_id),
            "bundle_id": bundles.get(publication.bundle_id),
        }
        if publication.kind != "course" and not any(subject.values()):
            continue
        counterpart = Publication.with_withdrawn.filter(course=copy, **subject).first()
        if not counterpart:
            terms = {name: getattr(publication, name) for name in _INHERITED_TERMS}
            is_withdrawn = publication.is_withdrawn or not publishing
            counterpart = Publication.objects.create(
                course=copy, is_withdrawn=is_withdrawn, **subject, **terms
            )
        numbers[publication.pk] = counterpart.pk
    return numbers


def _topics_of(course: Course) -> dict[str, int]:
    return dict(course.activities.exclude(topic=None).values_list("key", "topic"))


def _bundles_of(course: Course) -> dict[str, int]:
    placements = Placement.objects.filter(bundle__course=course)
    return dict(placements.values_list("activity__key", "bundle"))


def _corresponding(old: dict[str, int], new: dict[str, int]) -> dict[int | None, int]:
    """For each old group, the new one that has at least half of its activities that remain.

    `old` and `new` give the group of each activity's key.
    """
    moves: dict[int, Counter[int]] = defaultdict(Counter)
    for key in old.keys() & new.keys():
        moves[old[key]][new[key]] += 1
    found: dict[int | None, int] = {}
    for group, heirs in moves.items():
        heir = max(sorted(heirs), key=heirs.__getitem__)
        if 2 * heirs[heir] >= heirs.total():
            found[group] = heir
    return found

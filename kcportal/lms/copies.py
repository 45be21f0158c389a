"""Which courses are copies of each other, and which of their topics and bundles correspond.

Both are told from the activities, so a renamed topic is found, and so is a course that was
imported anew for the next term.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable

from django.db.models import Count, Exists, OuterRef, Q

from kcportal.bundles.models import Placement
from kcportal.courses.models import Activity, Course
from kcportal.lms.models import Forward
from kcportal.publishing.models import Publication

_INHERITED_TERMS = ("opens_at", "only_chosen_help", "helps_with_attempts")

Groups = dict[str, tuple[int, str]]  # by an activity's key: its group's number and name


def copies_of(course: Course, among: Iterable[Course]) -> list[Course]:
    """The other courses that have over half of this one's activities, the newest first."""
    others = {each.pk: each for each in among if each != course}
    same = course.activities.filter(key=OuterRef("key"), title=OuterRef("title"))
    shared = Activity.objects.filter(Exists(same), course__in=others)
    counts = shared.values("course").annotate(count=Count("pk"))
    enough = counts.filter(count__gt=course.activities.count() // 2).order_by("-course_id")
    return [others[row["course"]] for row in enough]


def forward_links(original: Course, copy: Course, publishing: bool) -> None:
    """Let the links that lead to the original's publications lead to the copy's as well.

    A publication that the copy lacks is made as a withdrawn one, so that its links begin to work
    when it is published. With `publishing`, that happens now, unless it would show any activity
    that the original's does not.
    """
    topics = _corresponding(_topics_of(original), _topics_of(copy))
    bundles = _corresponding(_bundles_of(original), _bundles_of(copy))
    known = set(Forward.objects.filter(publication__course=copy).values_list("link", flat=True))
    for old in Publication.with_withdrawn.filter(course=original).order_by("is_withdrawn", "pk"):
        subject = {"topic_id": topics.get(old.topic_id), "bundle_id": bundles.get(old.bundle_id)}
        if old.kind != "course" and not any(subject.values()):
            continue
        new = Publication.with_withdrawn.filter(course=copy, **subject).first()
        if not new:
            new = Publication(course=copy, is_withdrawn=True, **subject)
            if publishing:
                new.is_withdrawn = old.is_withdrawn or not _keys_in(new) <= _keys_in(old)
                for name in _INHERITED_TERMS:
                    setattr(new, name, getattr(old, name))
            new.save()
        # A copy of a copy still has links from the first term.
        links = {old.pk, *old.forwards.values_list("link", flat=True)} - known
        Forward.objects.bulk_create(Forward(link=link, publication=new) for link in links)
        known |= links


def _keys_in(publication: Publication) -> set[str]:
    activities = publication.course.activities.all()
    if publication.bundle_id:
        activities = activities.filter(placement__bundle=publication.bundle_id)
    elif publication.topic_id:
        # A bundle of the topic brings its members from other topics along.
        mates = Q(placement__bundle__placements__activity__topic=publication.topic_id)
        activities = activities.filter(Q(topic=publication.topic_id) | mates)
    return set(activities.values_list("key", flat=True))


def _topics_of(course: Course) -> Groups:
    rows = course.activities.exclude(topic=None).values_list("key", "topic", "topic__name")
    return {key: (topic, name) for key, topic, name in rows}


def _bundles_of(course: Course) -> Groups:
    placements = Placement.objects.filter(bundle__course=course)
    rows = placements.values_list("activity__key", "bundle", "bundle__name")
    return {key: (bundle, name) for key, bundle, name in rows}


def _corresponding(old: Groups, new: Groups) -> dict[int | None, int]:
    """Map each old group to the new one that has its activities.

    That is the one of the same name if it has any of them, or else one that has at least half.
    """
    moves: dict[tuple[int, str], Counter[tuple[int, str]]] = defaultdict(Counter)
    for key in sorted(old.keys() & new.keys()):
        moves[old[key]][new[key]] += 1
    found: dict[int | None, int] = {}
    for (group, name), heirs in moves.items():
        ((heir, _), size), *_ = heirs.most_common()
        if namesakes := [number for number, new_name in heirs if new_name == name]:
            found[group] = namesakes[0]
        elif 2 * size >= heirs.total():
            found[group] = heir
    return found

"""The steps of curation. Each is recorded, and refuses to act on what has changed unseen."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, count, product
from typing import NamedTuple

from django.db.models import Max

from kcportal.accounts.models import User
from kcportal.bundles.history import recording
from kcportal.bundles.models import Bundle, Placement, Rejection
from kcportal.common.errors import Conflict, Refused
from kcportal.common.text import counted
from kcportal.courses.activities import change_activities
from kcportal.courses.models import Course

Origins = Mapping[int, int | None]  # activity -> the bundle that the person saw it in


class Offer(NamedTuple):
    """A proposal as a person answers it: loose activities for a new bundle or an existing one."""

    activities: Sequence[int]
    name: str = ""
    bundle: int | None = None


def accept(course: Course, user: User, offers: Sequence[Offer]) -> list[Bundle]:
    with recording(course, user, f"Accepted {counted(len(offers), 'proposal')}") as change:
        _check_origins(course, {pk: None for offer in offers for pk in offer.activities})
        fresh = iter(_new_bundles(course, [offer.name for offer in offers if not offer.bundle]))
        bundles = [_current(course, o.bundle) if o.bundle else next(fresh) for o in offers]
        _place(course, {pk: b for o, b in zip(offers, bundles, strict=True) for pk in o.activities})
        if len(bundles) == 1:
            change.summary = f"Accepted a proposal for “{bundles[0]}”"
    return bundles


def reject(course: Course, user: User, offer: Offer) -> None:
    with recording(course, user) as change:
        _check_origins(course, dict.fromkeys(offer.activities))
        bundle = _current(course, offer.bundle) if offer.bundle else None
        pairs = (
            product(offer.activities, bundle.members)
            if bundle
            else combinations(set(offer.activities), 2)
        )
        rejections = [Rejection(course=course, first_id=min(p), second_id=max(p)) for p in pairs]
        Rejection.objects.bulk_create(rejections, ignore_conflicts=True)
        change.summary = f"Rejected a proposal for “{bundle or offer.name or 'a new bundle'}”"


def create_bundle(course: Course, user: User, name: str, origins: Origins) -> Bundle:
    """With members of another bundle, this splits that one."""
    with recording(course, user) as change:
        _check_origins(course, origins)
        first = course.activities.filter(pk__in=origins).first()
        (bundle,) = _new_bundles(course, [name or (first.title if first else "")])
        _place(course, dict.fromkeys(origins, bundle))
        change.summary = f"Created “{bundle}” with {counted(len(origins), 'activity')}"
    return bundle


def move(course: Course, user: User, origins: Origins, target: int | None) -> None:
    with recording(course, user) as change:
        _check_origins(course, origins)
        bundle = _current(course, target) if target else None
        _place(course, dict.fromkeys(origins, bundle))
        where = f"to “{bundle}”" if bundle else "out of their bundles"
        change.summary = f"Moved {counted(len(origins), 'activity')} {where}"


def rename(course: Course, user: User, pk: int, etag: str | None, name: str) -> None:
    with recording(course, user) as change:
        bundle = _current(course, pk, etag, f"it was not renamed to “{name}”")
        if name.casefold() in _names(course.bundles.exclude(pk=pk)):
            raise Refused(f"Another bundle is called “{name}”.")
        change.summary = f"Renamed “{bundle}” to “{name}”"
        course.bundles.filter(pk=pk).update(name=name)


def swap(course: Course, user: User, pk: int, other: int) -> None:
    with recording(course, user) as change:
        a, b = _current(course, pk), _current(course, other)
        a.position, b.position = b.position, a.position
        Bundle.objects.bulk_update([a, b], ["position"])
        change.summary = f"Swapped the places of “{a}” and “{b}”"


def merge(course: Course, user: User, etags: Mapping[int, str | None]) -> Bundle:
    """Into the first of them."""
    if len(etags) < 2:
        raise Refused("Select two or more bundles to merge.")
    with recording(course, user) as change:
        kept, *others = (_current(course, pk, etag) for pk, etag in etags.items())
        _place(course, {pk: kept for other in others for pk in other.members})
        course.bundles.filter(pk__in=[other.pk for other in others]).delete()
        change.summary = f"Merged {', '.join(f'“{other}”' for other in others)} into “{kept}”"
    return kept


def delete_bundle(course: Course, user: User, pk: int, etag: str | None) -> None:
    with recording(course, user) as change:
        bundle = _current(course, pk, etag)
        change.summary = f"Deleted the bundle “{bundle}”"
        bundle.delete()


def relabel(course: Course, user: User, pks: Iterable[int], field: str, value: object) -> None:
    """Set the topic or the kind of many activities."""
    activities = course.activities.filter(pk__in=list(pks))
    summary = f"Set the {field} of {counted(activities.count(), 'activity')} to “{value or 'none'}”"
    with recording(course, user, summary):
        change_activities(course, activities, **{field: value})


def place_by_name(course: Course, user: User | None, names: Mapping[int, str]) -> None:
    """For imports: a bundle is created if need be, and an empty name stands for none."""
    with recording(course, user, "Imported bundles"):
        bundles = {bundle.name.casefold(): bundle for bundle in course.bundles.all()}
        unknown = {n.casefold(): n for n in names.values() if n and n.casefold() not in bundles}
        bundles |= zip(unknown, _new_bundles(course, list(unknown.values())), strict=True)
        _place(course, {pk: bundles.get(name.casefold()) for pk, name in names.items()})


def _current(
    course: Course, pk: int, etag: str | None = None, so: str = "nothing was done"
) -> Bundle:
    bundle = course.bundles.filter(pk=pk).first()
    if not bundle:
        raise Conflict(f"That bundle no longer exists, so {so}.")
    if etag and etag != bundle.etag:
        raise Conflict(
            f"Someone else changed “{bundle}” just now, so {so}. Look again, then retry."
        )
    return bundle


def _check_origins(course: Course, origins: Origins) -> None:
    now = dict(course.activities.values_list("pk", "placement__bundle"))
    if any(pk not in now or now[pk] != seen for pk, seen in origins.items()):
        raise Conflict(
            "Someone else moved or deleted one of those activities, so nothing was done."
        )


def _names(bundles: Iterable[Bundle]) -> set[str]:
    return {bundle.name.casefold() for bundle in bundles}


def _new_bundles(course: Course, names: Sequence[str]) -> list[Bundle]:
    """A name that is taken gets a number, because files refer to a bundle by its name."""
    taken, bundles = _names(course.bundles.all()), []
    last = course.bundles.aggregate(last=Max("position", default=0))["last"]
    numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(2))
    for position, wanted in enumerate(names, last + 1):
        name = wanted[:200] or "New bundle"
        while name.casefold() in taken:
            name = f"{wanted[:190] or 'New bundle'} ({next(numbers[wanted])})"
        taken.add(name.casefold())
        bundles.append(Bundle(course=course, name=name, position=position))
    return Bundle.objects.bulk_create(bundles)


def _place(course: Course, targets: Mapping[int, Bundle | None]) -> None:
    """At the end of each target. A bundle that this leaves empty goes."""
    placements = Placement.objects.filter(bundle__course=course)
    last = placements.aggregate(last=Max("position", default=0))["last"]
    leaving = placements.filter(activity__in=targets)
    sources = set(leaving.values_list("bundle", flat=True))
    leaving.delete()
    Placement.objects.bulk_create(
        Placement(activity_id=pk, bundle=bundle, position=position)
        for position, (pk, bundle) in enumerate(targets.items(), last + 1)
        if bundle
    )
    course.bundles.filter(pk__in=sources, placements=None).delete()

"""The steps of curation. Each is recorded, and refuses to act on what has changed unseen."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations, count, product
from typing import Any, NamedTuple

from django.db.models import Max, QuerySet

from kcportal.accounts.models import User
from kcportal.bundles.facts import Slot, bundles_merging, keep_apart, set_places, watch_bundles
from kcportal.bundles.models import Bundle, Placement, pairs_kept_apart
from kcportal.common.edits import Edit
from kcportal.common.errors import Conflict, Refused
from kcportal.common.text import counted, folded, listed
from kcportal.courses.activities import change_activities
from kcportal.courses.models import Course
from kcportal.history.recording import Step, recording

Origins = Mapping[int, int | None]  # activity -> the bundle that the person saw it in


class Offer(NamedTuple):
    """A proposal as a person answers it: loose activities for a new bundle or an existing one."""

    activities: Sequence[int]
    name: str = ""
    bundle: int | None = None
    left_out: Sequence[int] = ()  # proposed as well, and unticked


def accept(course: Course, user: User, offers: Sequence[Offer]) -> list[Bundle]:
    """Turn proposals into bundles.

    What was left out of a proposal is not proposed for that bundle again.
    """
    if not offers or not all(offer.activities for offer in offers):
        raise Refused("Tick at least one member to accept, or reject the proposal.")
    for offer in offers:
        if offer.left_out and not (offer.bundle or offer.activities[1:]):
            card = f"“{offer.name}”" if offer.name else f"with {_titles(course, offer.activities)}"
            raise Refused(f"Leave two members ticked in the proposal {card}, or reject it.")
    with recording(course, user) as step:
        _check_loose(course, offers)
        _check_not_rejected(course, offers)
        fresh = iter(_new_bundles(step, [offer.name for offer in offers if not offer.bundle]))
        bundles = [_current(course, o.bundle) if o.bundle else next(fresh) for o in offers]
        _append(step, {pk: b for o, b in zip(offers, bundles, strict=True) for pk in o.activities})
        keep_apart(step, [pair for o in offers for pair in product(o.left_out, o.activities)])
        if len(offers) == 1:
            members = _titles(course, offers[0].activities)
            step.change.summary = f"Accepted {members} for the bundle “{bundles[0]}”"
        else:
            step.change.summary = f"Accepted {counted(len(offers), 'proposal')}: {listed(bundles)}"
    return bundles


def reject(course: Course, user: User, offer: Offer) -> None:
    """Keep a proposal's members apart.

    With some members unticked and some not, only the unticked ones are turned down.
    """
    with recording(course, user) as step:
        _check_loose(course, [offer])
        mates = _current(course, offer.bundle).members if offer.bundle else []
        rejected = offer.left_out or offer.activities
        staying = [*mates, *(pk for pk in offer.activities if pk not in rejected)]
        if staying:
            keep_apart(step, product(rejected, staying))
            summary = f"Rejected {_titles(course, rejected)} beside {_titles(course, staying)}"
        else:
            keep_apart(step, combinations(set(rejected), 2))
            summary = f"Rejected {_titles(course, rejected)} as a bundle"
        step.change.summary = summary


def create_bundle(course: Course, user: User, name: str, origins: Origins) -> Bundle:
    """Make a bundle of these activities. With members of another bundle, this splits that one."""
    if not origins:
        raise Refused("A bundle needs at least one activity.")
    with recording(course, user) as step:
        _check_seen(course, "placement__bundle", origins)
        first = course.activities.filter(pk__in=origins).first()
        (bundle,) = _new_bundles(step, [name or (first.title if first else "")])
        _append(step, dict.fromkeys(origins, bundle))
        step.change.summary = f"Created “{bundle}” with {_titles(course, origins)}"
    return bundle


def move(
    course: Course, user: User, origins: Origins, target: int | None, before: int | None = None
) -> None:
    """Move activities into a bundle, before one of its members or else last, or out of any."""
    with recording(course, user) as step:
        _check_seen(course, "placement__bundle", origins)
        bundle = _current(course, target) if target else None
        sources = list(course.bundles.filter(pk__in=filter(None, origins.values())))
        members = bundle.members if bundle else []
        following = members[members.index(before) :] if before in members else []
        _append(step, dict.fromkeys([*origins, *following], bundle))
        where = f"to “{bundle}”" if bundle else f"out of {listed(sources)}"
        step.change.summary = f"Moved {_titles(course, origins)} {where}"


def rename(course: Course, user: User, pk: int, edit: Edit, etag: str | None = None) -> None:
    if not (name := edit.changes.get("name")):
        return
    with recording(course, user) as step:
        bundle = _current(course, pk, etag, f"it was not renamed to “{name}”")
        edit.check(bundle, bundle)
        if folded(name) in _names(course.bundles.exclude(pk=pk)):
            raise Refused(f"Another bundle is called “{name}”.")
        step.watch("name", [pk])
        course.bundles.filter(pk=pk).update(name=name)
        step.change.summary = f"Renamed “{bundle}” to “{name}”"


def swap(course: Course, user: User, upper: int, lower: int) -> None:
    """Let two bundles change places.

    Only from the order in which they were seen, so that a second try cannot put them back.
    """
    with recording(course, user) as step:
        first, second = _current(course, upper), _current(course, lower)
        if first.position > second.position:
            raise Conflict(f"“{second}” has been moved above “{first}” already.")
        step.watch("position", [upper, lower])
        first.position, second.position = second.position, first.position
        Bundle.objects.bulk_update([first, second], ["position"])
        step.change.summary = f"Moved “{second}” above “{first}”"


def merge(course: Course, user: User, etags: Mapping[int, str | None]) -> Bundle:
    """Merge bundles into the first of them."""
    if len(etags) < 2:
        raise Refused("Select two or more bundles to merge.")
    with recording(course, user) as step:
        kept, *others = (_current(course, pk, etag) for pk, etag in etags.items())
        _dissolve(step, others, into=kept)
        step.change.summary = f"Merged {listed(others)} into “{kept}”"
    return kept


def delete_bundle(course: Course, user: User, pk: int, etag: str | None) -> None:
    with recording(course, user) as step:
        bundle = _current(course, pk, etag)
        _dissolve(step, [bundle], into=None)
        step.change.summary = f"Deleted the bundle “{bundle}”"


def relabel(course: Course, user: User, seen: Mapping[int, Any], field: str, value: object) -> None:
    """Set the topic or the kind of activities. `seen` has the one that the person saw on each."""
    with recording(course, user) as step:
        _check_seen(course, field, seen)
        step.watch(field, seen)
        change_activities(course, course.activities.filter(pk__in=seen), **{field: value})
        step.change.summary = f"Set the {field} of {_titles(course, seen)} to “{value or 'none'}”"


def place_by_name(course: Course, user: User | None, names: Mapping[int, str]) -> None:
    """Put activities into the bundles of these names.

    For imports: a bundle is created if need be, and an empty name stands for none.
    """
    with recording(course, user) as step:
        bundles = {folded(bundle.name): bundle for bundle in course.bundles.all()}
        unknown = {folded(n): n for n in names.values() if n and folded(n) not in bundles}
        bundles |= zip(unknown, _new_bundles(step, list(unknown.values())), strict=True)
        _append(step, {pk: bundles.get(folded(name)) for pk, name in names.items()})
        step.change.summary = f"Imported the bundles of {counted(len(names), 'activity')}"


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


def _check_seen(course: Course, field: str, seen: Mapping[int, Any]) -> None:
    now = dict(course.activities.filter(pk__in=seen).values_list("pk", field))
    if now.keys() != seen.keys():
        raise Conflict("One of those activities has been deleted, so nothing was done.")
    if changed := [pk for pk in seen if now[pk] != seen[pk]]:
        raise Conflict(
            f"{_titles(course, changed)} changed after you saw this page, so nothing was done."
        )


def _check_loose(course: Course, offers: Sequence[Offer]) -> None:
    proposed = (pk for offer in offers for pk in (*offer.activities, *offer.left_out))
    _check_seen(course, "placement__bundle", dict.fromkeys(proposed))


def _check_not_rejected(course: Course, offers: Sequence[Offer]) -> None:
    apart = pairs_kept_apart(course)
    for offer in offers:
        mates = _current(course, offer.bundle).members if offer.bundle else []
        for pair in product(offer.activities, [*offer.activities, *mates]):
            if (min(pair), max(pair)) in apart:
                raise Conflict(
                    f"{_titles(course, pair)} were rejected, blocked or judged wrong as a pair "
                    "after this was proposed, so nothing was done."
                )


def _titles(course: Course, pks: Collection[int]) -> str:
    return listed(list(course.activities.filter(pk__in=pks).values_list("title", flat=True)))


def _names(bundles: QuerySet[Bundle]) -> set[str]:
    return set(map(folded, bundles.order_by().values_list("name", flat=True)))


def _new_bundles(step: Step, names: Sequence[str]) -> list[Bundle]:
    """Create empty bundles.

    A name that is taken gets a number, because files refer to a bundle by its name.
    """
    course = step.course
    taken = _names(course.bundles.all())
    bundles = []
    last = course.bundles.aggregate(last=Max("position", default=0))["last"]
    numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(2))
    for position, wanted in enumerate(names, last + 1):
        name = wanted[:200] or "New bundle"
        while folded(name) in taken:
            name = f"{wanted[:190] or 'New bundle'} ({next(numbers[wanted])})"
        taken.add(folded(name))
        bundles.append(Bundle(course=course, name=name, position=position))
    Bundle.objects.bulk_create(bundles)
    for fact in ("name", "position"):
        step.created(fact, [bundle.pk for bundle in bundles])
    return bundles


def _append(step: Step, targets: Mapping[int, Bundle | None]) -> None:
    """Put each activity at the end of its target, or in no bundle."""
    placements = Placement.objects.filter(bundle__course=step.course)
    last = placements.aggregate(last=Max("position", default=0))["last"]
    places = {
        pk: Slot(bundle.pk, position) if bundle else None
        for position, (pk, bundle) in enumerate(targets.items(), last + 1)
    }
    set_places(step, places)


def _dissolve(step: Step, bundles: Sequence[Bundle], into: Bundle | None) -> None:
    pks = [bundle.pk for bundle in bundles]
    watch_bundles(step, pks)
    if into:
        bundles_merging.send(Bundle, pks=pks, heir=into)
    _append(step, {pk: into for bundle in bundles for pk in bundle.members})
    step.course.bundles.filter(pk__in=pks).delete()

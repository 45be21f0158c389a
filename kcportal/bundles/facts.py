"""What a step can change about bundles."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from django.dispatch import Signal, receiver

from kcportal.bundles.models import Bundle, Placement, Rejection
from kcportal.common.errors import Conflict
from kcportal.common.text import folded
from kcportal.courses.models import Course
from kcportal.history.deletion import activities_leaving
from kcportal.history.recording import Fact, Step, Values, pairs_among

# Sent with `step` and `pks`, for apps to watch what would go with these bundles.
bundles_may_go = Signal()
# Sent with `pks` and `heir`, before these bundles are merged into that one.
bundles_merging = Signal()


class Slot(NamedTuple):
    """Where an activity stands in a bundle."""

    bundle: int
    position: int


class _BundleField(Fact):
    is_about_activities = False

    def read(self, course: Course, subjects: Collection[str]) -> Values:
        bundles = course.bundles.filter(pk__in=subjects)
        return {str(pk): value for pk, value in bundles.values_list("pk", self.name)}


class BundleName(_BundleField):
    """A bundle exists for as long as it has a name."""

    name = "name"

    def write(self, step: Step, values: Values) -> None:
        """Rename, create or delete bundles.

        One that is to go, but has members, goes when the last of them leaves.
        """
        course = step.course
        watch_bundles(step, [int(pk) for pk in values])
        unnamed = [pk for pk, name in values.items() if name is None]
        course.bundles.filter(pk__in=unnamed, placements=None).delete()
        taken = {folded(bundle.name) for bundle in course.bundles.exclude(pk__in=values)}
        for pk, name in values.items():
            if name is None:
                continue
            if folded(name) in taken:
                raise Conflict(f"Another bundle is now called “{name}”. Rename it first.")
            if not course.bundles.filter(pk=pk).update(name=name):
                course.bundles.create(pk=pk, name=name, position=0)


class BundlePosition(_BundleField):
    name = "position"

    def write(self, step: Step, values: Values) -> None:
        for pk, position in values.items():
            if position is not None:
                step.course.bundles.filter(pk=pk).update(position=position)


class ActivityPlace(Fact):
    name = "place"

    def read(self, course: Course, subjects: Collection[str]) -> Values:
        pks = [int(subject) for subject in subjects]
        placements = Placement.objects.filter(bundle__course=course, activity__in=pks)
        rows = placements.order_by().values_list("activity", "bundle", "position")
        return {str(activity): place for activity, *place in rows}

    def write(self, step: Step, values: Values) -> None:
        """Put activities back in their places, or in the bundles that those were merged into."""
        course = step.course
        bundles = set(course.bundles.values_list("pk", flat=True))
        wanted = {int(pk): place and Slot(*place) for pk, place in values.items()}
        gone = {place.bundle for place in wanted.values() if place} - bundles
        heirs = {bundle: _heir_of(course, bundle, bundles) for bundle in gone}
        places: dict[int, Slot | None] = {}
        for pk, place in wanted.items():
            if not place or place.bundle in bundles:
                places[pk] = place
            elif heir := heirs[place.bundle]:
                places[pk] = place._replace(bundle=heir)
            elif stranded := Placement.objects.filter(activity=pk).first():
                raise Conflict(
                    f"The bundle that “{stranded.activity}” came from has been deleted. "
                    "Undo that first, under History."
                )
        set_places(step, places)


def _heir_of(course: Course, bundle: int, living: Collection[int]) -> int | None:
    """The bundle that took over the members of one that has gone, as the history tells it."""
    changes = course.changes.all()
    while bundle not in living:
        if not (end := changes.filter(after__has_key=f"name {bundle}").first()):
            return None
        members = [key for key in end.before if _bundle_in(key, end.before) == bundle]
        heirs = {_bundle_in(key, end.after) for key in members}
        if len(heirs) != 1 or not (heir := heirs.pop()):
            return None
        bundle = heir
        changes = changes.filter(pk__gt=end.pk)
    return bundle


def _bundle_in(key: str, facts: Values) -> int | None:
    return Slot(*facts[key]).bundle if key.startswith("place ") and facts[key] else None


class Apart(Fact):
    name = "apart"

    def read(self, course: Course, subjects: Collection[str]) -> Values:
        return dict.fromkeys(pairs_among(course.rejections, subjects), True)

    def write(self, step: Step, values: Values) -> None:
        for subject, is_apart in values.items():
            first, second = map(int, subject.split())
            if is_apart:
                keep_apart(step, [(first, second)])
            else:
                step.course.rejections.filter(first=first, second=second).delete()


def watch_bundles(step: Step, pks: Collection[int]) -> None:
    step.watch("name", pks)
    step.watch("position", pks)
    bundles_may_go.send(Bundle, step=step, pks=pks)


def set_places(step: Step, places: Mapping[int, Slot | None]) -> None:
    """Move activities to their new places. A bundle that the step leaves empty goes."""
    leaving = Placement.objects.filter(bundle__course=step.course, activity__in=places)
    sources = set(leaving.values_list("bundle", flat=True))
    step.watch("place", places)
    watch_bundles(step, sources)
    leaving.delete()
    Placement.objects.bulk_create(
        Placement(activity_id=pk, bundle_id=place.bundle, position=place.position)
        for pk, place in places.items()
        if place
    )
    step.at_end.append(Bundle.objects.filter(pk__in=sources, placements=None).delete)


def keep_apart(step: Step, pairs: Iterable[tuple[int, int]]) -> None:
    ordered = {(min(pair), max(pair)) for pair in pairs}
    step.watch("apart", (f"{first} {second}" for first, second in ordered))
    rejections = [Rejection(course=step.course, first_id=a, second_id=b) for a, b in ordered]
    Rejection.objects.bulk_create(rejections, ignore_conflicts=True)


@receiver(activities_leaving)
def take_out_of_bundles(step: Step, pks: Collection[int], **_: object) -> None:
    set_places(step, dict.fromkeys(pks))

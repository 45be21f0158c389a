from collections import defaultdict
from hashlib import sha256

from django.db import models

from kcportal.courses.models import IN_BOOK_ORDER, Activity, Course, PairManager
from kcportal.recommendations.models import Ruling
from kcportal.recommendations.standings import Standing, judged_pairs


class BundleManager(models.Manager["Bundle"]):
    def in_teaching_order(self) -> models.QuerySet["Bundle"]:
        """The bundles that have members, by the topic of the first one, as on the board."""
        members = Placement.objects.filter(bundle=models.OuterRef("pk"))
        topic = models.Subquery(members.values("activity__topic__position")[:1])
        bundles = self.filter(models.Exists(members))
        return bundles.order_by(topic.asc(nulls_last=True), "position", "pk")


class Bundle(models.Model):
    course = models.ForeignKey(Course, models.CASCADE, related_name="bundles")
    name = models.CharField(max_length=200)
    position = models.PositiveIntegerField()

    objects = BundleManager()

    class Meta:
        ordering = ["position", "pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def members(self) -> list[int]:
        return [placement.activity_id for placement in self.placements.all()]

    @property
    def etag(self) -> str:
        """A digest of its name and members.

        Sent back with an edit, to show that it rests on the bundle as it is now.
        """
        return sha256(f"{self.name} {self.members}".encode()).hexdigest()[:12]


class Placement(models.Model):
    """An activity's place in its one bundle."""

    activity = models.OneToOneField(Activity, models.CASCADE, related_name="placement")
    bundle = models.ForeignKey(Bundle, models.CASCADE, related_name="placements")
    position = models.PositiveIntegerField()

    class Meta:
        ordering = ["position", "pk"]

    def __str__(self) -> str:
        return f"{self.activity} in {self.bundle}"


class Rejection(models.Model):
    """Two activities that an instructor turned down as bundle-mates."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="rejections")
    first = models.ForeignKey(Activity, models.CASCADE, related_name="+")
    second = models.ForeignKey(Activity, models.CASCADE, related_name="+")

    objects = PairManager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["first", "second"], name="one_rejection")]

    def __str__(self) -> str:
        return f"{self.first} apart from {self.second}"


def members_by_bundle(course: Course) -> dict[int, list[int]]:
    """Bundles and their members by number, both in their order."""
    placements = Placement.objects.filter(bundle__course=course).order_by()
    columns = "bundle__position", "bundle", "position", "pk", "activity"
    members = defaultdict(list)
    for _, bundle, _, _, activity in sorted(placements.values_list(*columns)):
        members[bundle].append(activity)
    return dict(members)


def pairs_kept_apart(course: Course) -> set[tuple[int, int]]:
    """The pairs that were rejected, blocked or judged wrong, each with the lower number first."""
    wrong = {
        (min(pair), max(pair))
        for pair, standing in judged_pairs(course).items()
        if standing == Standing.WRONG
    }
    pins = course.decisions.filter(ruling=Ruling.PIN)
    blocks = course.decisions.filter(ruling=Ruling.BLOCK)
    return {
        *course.rejections.values_list("first", "second"),
        *blocks.values_list("first", "second"),
        *wrong.difference(pins.values_list("first", "second")),
    }


def bundle_by_bundle(activities: models.QuerySet[Activity]) -> models.QuerySet[Activity]:
    """The activities by topic, and within it bundle by bundle. What has neither comes last."""
    steps = ("topic__position", "placement__bundle__position", "placement__position")
    ordered = (models.F(step).asc(nulls_last=True) for step in steps)
    return activities.order_by(*ordered, *IN_BOOK_ORDER)

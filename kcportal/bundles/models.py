from hashlib import sha256

from django.db import models

from kcportal.accounts.models import User
from kcportal.courses.models import Activity, Course


class Bundle(models.Model):
    course = models.ForeignKey(Course, models.CASCADE, related_name="bundles")
    name = models.CharField(max_length=200)
    position = models.PositiveIntegerField()

    class Meta:
        ordering = ["position", "pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def members(self) -> list[int]:
        return [placement.activity_id for placement in self.placements.all()]

    @property
    def etag(self) -> str:
        """Sent back with an edit, to show that it rests on the bundle as it is now."""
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

    class Meta:
        constraints = [models.UniqueConstraint(fields=["first", "second"], name="one_rejection")]

    def __str__(self) -> str:
        return f"{self.first} apart from {self.second}"


class Change(models.Model):
    """One step of curation, with what it touched as that was before and after."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="changes")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    made_at = models.DateTimeField(auto_now_add=True)
    summary = models.TextField()
    before = models.JSONField()
    after = models.JSONField()
    is_undo = models.BooleanField(default=False)
    is_undone = models.BooleanField(default=False)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.summary

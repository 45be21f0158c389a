from django.db import models

from kcportal.courses.models import Activity, Course


class Bundle(models.Model):
    course = models.ForeignKey(Course, models.CASCADE, related_name="bundles")
    name = models.CharField(max_length=200)
    position = models.PositiveIntegerField()

    class Meta:
        ordering = ["position", "pk"]

    def __str__(self) -> str:
        return self.name


class Placement(models.Model):
    """An activity's place in its one bundle."""

    activity = models.OneToOneField(Activity, models.CASCADE, related_name="placement")
    bundle = models.ForeignKey(Bundle, models.CASCADE, related_name="placements")
    position = models.PositiveIntegerField()

    class Meta:
        ordering = ["position", "pk"]

    def __str__(self) -> str:
        return f"{self.activity} in {self.bundle}"

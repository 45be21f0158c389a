from django.db import models

from kcportal.courses.models import Course


class Dismissal(models.Model):
    """A finding that an instructor does not want to see again."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="dismissals")
    key = models.CharField(max_length=80)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "key"], name="one_dismissal")]

    def __str__(self) -> str:
        return f"dismissal of {self.key}"

from django.db import models

from kcportal.courses.models import Course


class Evaluation(models.Model):
    """The latest quality report of a course."""

    course = models.OneToOneField(Course, models.CASCADE, related_name="evaluation")
    made_at = models.DateTimeField(auto_now=True)
    basis = models.CharField(max_length=64, default="")  # see `jobs.derived`
    report = models.JSONField()

    def __str__(self) -> str:
        return f"evaluation of {self.course}"

"""What instructors say of KCs."""

from django.db import models

from kcportal.courses.markings import Markings
from kcportal.courses.models import Activity, Course


class KcEdit(models.Model):
    """What an instructor says of a KC. It is kept by the KC's key, which no training changes."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="kc_edits")
    key = models.CharField(max_length=40)
    name = models.CharField(max_length=100, blank=True)
    description = models.TextField(max_length=2000, blank=True)
    merged_into = models.CharField(max_length=40, blank=True)
    split_from = models.CharField(max_length=40, blank=True)  # the KC that its activities left
    ignored = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "key"], name="one_skill_edit")]

    def __str__(self) -> str:
        return f"edit of {self.key}"


class KcExample(models.Model):
    """A person's word on whether an activity shows a KC. Own KCs take their rules from these."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="kc_examples")
    key = models.CharField(max_length=40)
    activity = models.ForeignKey(Activity, models.CASCADE, related_name="+")
    lines = models.JSONField()  # those that show it; none means that the activity does not
    code = models.TextField()  # which the line numbers count

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["key", "activity"], name="one_kc_example")]

    def __str__(self) -> str:
        return f"{self.key} in {self.activity}"

    @property
    def current_lines(self) -> list[int]:
        return Markings(self.code, self.lines, {}).followed_into(self.activity.code).blanks

from django.db import models

from kcportal.courses.holds import HOLDS
from kcportal.courses.models import Activity, Course
from kcportal.uploads.models import Upload


class Origin(models.Model):
    """What a file last said of an activity, which tells a change there from an edit here."""

    activity = models.OneToOneField(Activity, models.CASCADE, related_name="origin")
    file = models.TextField(blank=True)
    digests = models.JSONField()  # field -> the hash of its value

    def __str__(self) -> str:
        return f"origin of {self.activity}"


class Habits(models.Model):
    """What was chosen in a course's confirmed previews, which holds for later imports too."""

    course = models.OneToOneField(Course, models.CASCADE, related_name="import_habits")
    choices = models.JSONField(default=dict)  # the fields of `choices.Choices`

    def __str__(self) -> str:
        return f"import habits of {self.course}"


class Status(models.TextChoices):
    CONFLICT = "conflict", "In conflict"
    NEW = "new", "New"
    CHANGED = "changed", "Changed"
    UNCHANGED = "unchanged", "Unchanged"
    SKIPPED = "skipped", "Skipped"


class PreviewRow(models.Model):
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="rows")
    status = models.CharField(max_length=10, choices=Status)
    source = models.TextField()
    title = models.TextField(blank=True)
    kind = models.CharField(max_length=10, blank=True)
    topic = models.TextField(blank=True)
    hold = models.CharField(max_length=20, choices=HOLDS, blank=True)
    remark = models.TextField(blank=True)  # why it is skipped, what changes, or a warning
    handle = models.TextField(blank=True)  # by which it can be left out, brought back or split
    symptom = models.TextField(blank=True)  # by which the check-up lists it
    has_code = models.BooleanField(default=True)  # in the file, or else in the course
    replaced = models.JSONField(default=dict)  # field -> the portal's value and the new one
    record = models.JSONField(null=True)
    conflicts = models.JSONField(default=dict)  # field -> the portal's value and the file's
    fixes = models.JSONField(default=dict)  # the topic, kind or hold that the instructor set
    file_wins = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.source

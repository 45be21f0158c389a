from django.db import models

from kcportal.courses.models import Activity
from kcportal.uploads.models import Upload


class Origin(models.Model):
    """What a file last said of an activity, which tells a change there from an edit here."""

    activity = models.OneToOneField(Activity, models.CASCADE, related_name="origin")
    file = models.TextField(blank=True)
    digests = models.JSONField()  # field -> the hash of its value

    def __str__(self) -> str:
        return f"origin of {self.activity}"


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
    remark = models.TextField(blank=True)  # why it is skipped, what changes, or a warning
    can_return = models.BooleanField(default=False)
    record = models.JSONField(null=True)
    conflicts = models.JSONField(default=dict)  # field -> the portal's value and the file's
    fixes = models.JSONField(default=dict)  # the topic or kind that the instructor set
    file_wins = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.source

from django.db import models

from kcportal.courses.models import Activity, Course
from kcportal.jobs.models import Job
from recommender.extractor import model_version


class ModelVersion(models.Model):
    """The result of one training. Its model never changes."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="version")
    method = models.CharField(max_length=30)
    seed = models.PositiveIntegerField()
    data_hash = models.CharField(max_length=64)
    extractor = models.CharField(max_length=16, blank=True)
    activity_count = models.PositiveIntegerField()
    data_read_at = models.DateTimeField()
    created_at = models.DateTimeField(auto_now_add=True)
    quality = models.JSONField(default=dict)  # on the bundles and verdicts of its day
    # The judged pairs that it learned from, as numbers of activities. None of them may measure it.
    learned_from = models.JSONField(default=list)
    is_active = models.BooleanField(default=False)
    is_held = models.BooleanField(default=False)  # it scored worse, and waits for a decision
    is_rollback = models.BooleanField(default=False)  # an admin went back to it from a later one

    class Meta:
        ordering = ["-number"]
        constraints = [
            models.UniqueConstraint(fields=["course", "number"], name="unique_version"),
            models.UniqueConstraint(
                fields=["course"], condition=models.Q(is_active=True), name="one_active_version"
            ),
        ]

    def __str__(self) -> str:
        return f"version {self.number}"

    @property
    def is_outdated(self) -> bool:
        return self.extractor != model_version()


class ModelFile(models.Model):
    """A version's safetensors and JSON, apart from it so that listing versions stays cheap."""

    version = models.OneToOneField(ModelVersion, models.CASCADE, related_name="file")
    tensors = models.BinaryField()
    manifest = models.JSONField()

    def __str__(self) -> str:
        return f"file of {self.version}"


class StoredNeighbours(models.Model):
    """The neighbour graph as of training, which is too slow for a page to build."""

    version = models.OneToOneField(ModelVersion, models.CASCADE, related_name="neighbours")
    tensors = models.BinaryField()

    def __str__(self) -> str:
        return f"neighbours of {self.version}"


class ActivityVector(models.Model):
    version = models.ForeignKey(ModelVersion, models.CASCADE, related_name="vectors")
    activity = models.ForeignKey(Activity, models.CASCADE, related_name="vectors")
    revision = models.PositiveIntegerField()  # of the activity; any other makes this stale
    data = models.BinaryField()
    asks = models.BinaryField(default=b"")
    offers = models.BinaryField(default=b"")
    kc_shares = models.JSONField(default=dict)  # of the built-in and discovered KCs that it shows

    class Meta:
        constraints = [models.UniqueConstraint(fields=["version", "activity"], name="one_vector")]

    def __str__(self) -> str:
        return f"vector of {self.activity}"

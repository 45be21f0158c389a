from django.db import models

from kcportal.recommendations.models import ModelVersion


class VersionComparison(models.Model):
    """What switching from one version to another would change."""

    first = models.ForeignKey(ModelVersion, models.CASCADE, related_name="+")
    second = models.ForeignKey(ModelVersion, models.CASCADE, related_name="+")
    basis = models.CharField(max_length=64)  # see `jobs.derived`
    report = models.JSONField()  # see `differences.Differences`

    class Meta:
        constraints = [models.UniqueConstraint(fields=["first", "second"], name="one_comparison")]

    def __str__(self) -> str:
        return f"{self.first} against {self.second}"

from functools import cached_property

import numpy as np
from django.db import models

from kcportal.courses.models import Activity, Course
from recommender.curriculum.som import Som
from recommender.extractor import map_version


class MapVersion(models.Model):
    """The result of one drawing."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="maps")
    number = models.PositiveIntegerField()
    created_at = models.DateTimeField()  # when it read the course
    as_in_paper = models.BooleanField()
    seed = models.PositiveIntegerField()
    extractor = models.CharField(max_length=16, blank=True)
    concepts = models.JSONField()  # the key of the KC that each weight stands for
    weights = models.JSONField()  # rows x columns x concepts

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["course", "number"], name="unique_map")]

    def __str__(self) -> str:
        return f"map {self.number}"

    @property
    def is_outdated(self) -> bool:
        return self.extractor != map_version()

    @cached_property
    def som(self) -> Som:
        return Som(np.array(self.weights, float))


class Profile(models.Model):
    """What the map needs of an activity, so that a page need not parse the whole course."""

    activity = models.OneToOneField(Activity, models.CASCADE, related_name="profile")
    revision = models.PositiveIntegerField()
    extractor = models.CharField(max_length=16, blank=True)
    concepts = models.JSONField()  # the keys of its KCs
    depth = models.PositiveIntegerField()
    size = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"profile of {self.activity}"


def latest_map(course: Course) -> MapVersion | None:
    """The latest map with the default settings. Trying others by command leaves the pages alone."""
    return course.maps.filter(as_in_paper=False, seed=0).first()


def shown_map(course: Course) -> MapVersion | None:
    """Find the map to show. An outdated one is not, since its columns may mean nothing now."""
    version = latest_map(course)
    return version if version and not version.is_outdated else None

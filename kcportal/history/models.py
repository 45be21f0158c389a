from django.db import models
from django.urls import reverse

from kcportal.accounts.models import User
from kcportal.courses.models import Course


class Change(models.Model):
    """One step of curation, with the facts that it touched as they were before and after."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="changes")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    made_at = models.DateTimeField(auto_now_add=True)
    summary = models.TextField()
    warning = models.TextField(blank=True)  # of a consequence that its author may not have meant
    before = models.JSONField()
    after = models.JSONField()
    is_undo = models.BooleanField(default=False)
    is_undone = models.BooleanField(default=False)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.summary

    @property
    def undo_url(self) -> str:
        return reverse("history:undo", args=[self.course.slug, self.pk])

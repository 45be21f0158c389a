from django.db import models

from kcportal.accounts.models import User
from kcportal.courses.models import Course


class Consent(models.Model):
    """An instructor's leave to send a course's activities to one endpoint."""

    course = models.OneToOneField(Course, models.CASCADE, related_name="llm_consent")
    endpoint = models.TextField()
    given_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    given_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"consent for {self.course}"


class Answer(models.Model):
    course = models.ForeignKey(Course, models.CASCADE, related_name="llm_answers")
    digest = models.CharField(max_length=64)  # of the endpoint, the model and the request
    content = models.TextField()  # JSON; empty where the answer was of no use

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "digest"], name="one_answer")]

    def __str__(self) -> str:
        return f"answer {self.digest[:8]}"


class Suggestion(models.Model):
    """A name and a description for a KC, which change nothing until an instructor accepts them."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="kc_suggestions")
    key = models.CharField(max_length=40)
    name = models.CharField(max_length=100)
    description = models.TextField(max_length=2000)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "key"], name="one_suggestion")]

    def __str__(self) -> str:
        return self.name

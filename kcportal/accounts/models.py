from django.contrib.auth.models import AbstractUser
from django.core.exceptions import ValidationError
from django.db import models
from django.utils.crypto import salted_hmac

from kcportal.common.text import caseless_pattern


class User(AbstractUser):
    """A superuser is what the pages call an admin."""

    is_instructor = models.BooleanField("may create courses", default=False)
    # Sessions and reset links hold only for the epoch in which they were made.
    epoch = models.PositiveIntegerField(default=0, editable=False)

    def clean(self) -> None:
        super().clean()
        if not self.pk and username_is_taken(self.username):
            raise ValidationError({"username": "That name is taken, in this or another case."})

    def _get_session_auth_hash(self, secret: str | None = None) -> str:
        signed = f"{self.password} {self.epoch}"
        return salted_hmac("session", signed, secret, algorithm="sha256").hexdigest()


def username_is_taken(name: str) -> bool:
    return User.objects.filter(username__regex=f"^{caseless_pattern(name)}$").exists()


class RightsChange(models.Model):
    """A line in the log of who changed whose rights."""

    actor = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    course = models.ForeignKey(
        "courses.Course", models.SET_NULL, null=True, related_name="rights_changes"
    )
    summary = models.TextField()
    made_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.summary


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=200)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

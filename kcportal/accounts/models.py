from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    """A superuser is what the pages call an admin."""

    is_instructor = models.BooleanField("may create courses", default=False)


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=200)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

from django.db import models

from kcportal.accounts.models import User


class Identity(models.Model):
    """A person as an identity provider knows them. An e-mail address is no part of that."""

    issuer = models.TextField()
    subject = models.CharField(max_length=255)
    user = models.ForeignKey(User, models.CASCADE, related_name="identities")

    class Meta:
        verbose_name_plural = "identities"
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="one_identity")]

    def __str__(self) -> str:
        return f"{self.user} at {self.issuer}"

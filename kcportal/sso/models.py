from django.db import models
from django.dispatch import receiver

from kcportal.accounts.models import User
from kcportal.accounts.signals import listing_links, was_shut_out


class Identity(models.Model):
    """A person as an identity provider knows them. An e-mail address is no part of that."""

    issuer = models.TextField()
    subject = models.CharField(max_length=255)
    known_as = models.CharField(max_length=200, blank=True)  # only to be shown
    user = models.ForeignKey(User, models.CASCADE, related_name="identities")

    class Meta:
        verbose_name_plural = "identities"
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="one_identity")]

    def __str__(self) -> str:
        return f"{self.user} at {self.issuer}"


@receiver(was_shut_out)
def forget_identities(user: User, **_: object) -> None:
    user.identities.all().delete()


@receiver(listing_links)
def list_identities(users: list[User], **_: object) -> list[tuple[int, str]]:
    identities = Identity.objects.filter(user__in=users)
    return [(each.user_id, f"Single sign-on as {each.known_as}") for each in identities]

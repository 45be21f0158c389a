from django.contrib.auth.models import AbstractUser


class User(AbstractUser):
    """A superuser is what the pages call an admin."""

from django.db import models


class SentForm(models.Model):
    """A form that was carried out, so that a second copy of it is not."""

    digest = models.CharField(max_length=64, primary_key=True)
    location = models.TextField(blank=True)  # where its answer led
    sent_at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return f"form sent at {self.sent_at}"

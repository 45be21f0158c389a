from django.dispatch import receiver
from django.utils import timezone

from kcportal.jobs.sweeper import tidying
from kcportal.uploads.actions import UPLOAD_LIFE, discard
from kcportal.uploads.models import Upload


@receiver(tidying)
def purge_abandoned_uploads(**_: object) -> None:
    for upload in Upload.objects.filter(created_at__lt=timezone.now() - UPLOAD_LIFE):
        if not upload.is_busy:
            discard(upload)

from django.conf import settings
from django.http import HttpRequest

from kcportal.accounts.access import user_of
from kcportal.courses.models import Course
from kcportal.jobs.registry import JobKind
from kcportal.uploads.actions import store_upload
from kcportal.uploads.models import Purpose, Upload


def receive(request: HttpRequest, course: Course, purpose: Purpose, reader: JobKind[...]) -> Upload:
    """What `uploads/chooser.html` sends: some files, or a folder's files and their paths."""
    if folder := request.FILES.getlist("folder"):
        paths = request.POST.get("paths", "").splitlines()
        return store_upload(course, user_of(request), purpose, reader, folder, paths)
    return store_upload(course, user_of(request), purpose, reader, request.FILES.getlist("files"))


LIMITS = {"bytes": settings.MAX_UPLOAD_BYTES, "files": settings.DATA_UPLOAD_MAX_NUMBER_FILES}

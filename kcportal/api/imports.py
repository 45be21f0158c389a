from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from kcportal.api.base import InCourse, ModelSerializer, Serializer
from kcportal.api.jobs import JobSerializer, accepted
from kcportal.courses.permissions import Permission
from kcportal.exchange import previews
from kcportal.exchange.jobs import preview_upload
from kcportal.exchange.models import PreviewRow
from kcportal.uploads.actions import discard, store_upload
from kcportal.uploads.models import Purpose, Upload


class FilesSerializer(Serializer):
    files = serializers.ListField(child=serializers.FileField(), min_length=1)


class CourseFilesSerializer(FilesSerializer):
    site = serializers.URLField(
        max_length=1000, required=False, help_text="Where the book is published, for links."
    )


class ImportSerializer(ModelSerializer):
    job = JobSerializer(allow_null=True)
    counts = serializers.SerializerMethodField()
    check_up = serializers.SerializerMethodField(help_text="What looks wrong with it.")

    class Meta:
        model = Upload
        fields = ["id", "name", "created_at", "job", "counts", "check_up"]

    def get_counts(self, upload: Upload) -> dict[str, int]:
        return previews.counts_of(upload)

    def get_check_up(self, upload: Upload) -> list[str]:
        return [concern.text for concern in previews.concerns_of(upload).values()]


class PreviewRowSerializer(ModelSerializer):
    class Meta:
        model = PreviewRow
        fields = ["status", "source", "title", "kind", "topic", "hold", "remark", "conflicts"]


class ConfirmationSerializer(Serializer):
    overwrite = serializers.BooleanField(
        default=False, help_text="Take the file's side in conflicts."
    )


class Imports(mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.DestroyModelMixin, InCourse):
    """Upload, wait for the job, look at the rows, and confirm."""

    reading = Permission.EDIT_ACTIVITIES
    writing = Permission.EDIT_ACTIVITIES
    queryset = Upload.objects.filter(purpose=Purpose.ACTIVITIES)
    serializer_class = ImportSerializer
    parser_classes = [MultiPartParser]

    @extend_schema(request=CourseFilesSerializer, responses={202: ImportSerializer})
    def create(self, request: Request, **_: Any) -> Response:
        given = self.given(CourseFilesSerializer)
        upload = store_upload(self.course, self.user, Purpose.ACTIVITIES, preview_upload, **given)
        return self.shown(upload, 202)

    @extend_schema(responses=PreviewRowSerializer(many=True))
    @action(detail=True, serializer_class=PreviewRowSerializer)
    def rows(self, request: Request, **_: Any) -> Response:
        return self.paged(self.get_object().rows.defer("record"))

    @extend_schema(request=ConfirmationSerializer, responses={202: JobSerializer})
    @action(detail=True, methods=["post"], parser_classes=[JSONParser])
    def confirm(self, request: Request, **_: Any) -> Response:
        upload = self.get_object()
        if self.given(ConfirmationSerializer)["overwrite"]:
            previews.fix(upload, upload.rows.exclude(conflicts={}), file_wins=True)
        return accepted(previews.confirm(upload, self.user))

    def perform_destroy(self, instance: Upload) -> None:
        discard(instance)

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from kcportal.api.base import InCourse, ModelSerializer, Serializer
from kcportal.api.imports import FilesSerializer
from kcportal.api.jobs import JobSerializer, accepted
from kcportal.common.errors import Conflict
from kcportal.courses.permissions import Permission
from kcportal.learning.actions import DEFAULT_NAME, delete_data_set
from kcportal.learning.forms import DATE_ORDERS
from kcportal.learning.groups import Grouper, most_stuck_first
from kcportal.learning.jobs import (
    catch_up_analysis,
    catch_up_mistakes,
    import_submissions,
    preview_submissions,
    request_analysis,
)
from kcportal.learning.models import Analysis, DataSet
from kcportal.uploads.actions import discard, start, store_upload
from kcportal.uploads.models import Purpose, Upload


class SubmissionFilesSerializer(FilesSerializer):
    name = serializers.CharField(max_length=200, default=DEFAULT_NAME, help_text="Of the data set.")
    dates = serializers.ChoiceField(list(DATE_ORDERS), required=False)
    full_marks = serializers.FloatField(min_value=1e-6, required=False)


class SubmissionImportSerializer(ModelSerializer):
    job = JobSerializer(allow_null=True)

    class Meta:
        model = Upload
        fields = ["id", "name", "created_at", "job", "findings"]


class SubmissionImports(mixins.RetrieveModelMixin, mixins.DestroyModelMixin, InCourse):
    """Upload, wait for the job, look at the findings, and confirm."""

    reading = Permission.USE_SUBMISSIONS
    writing = Permission.USE_SUBMISSIONS
    queryset = Upload.objects.filter(purpose=Purpose.SUBMISSIONS)
    serializer_class = SubmissionImportSerializer
    parser_classes = [MultiPartParser]

    @extend_schema(request=SubmissionFilesSerializer, responses={202: SubmissionImportSerializer})
    def create(self, request: Request, **_: Any) -> Response:
        given = self.given(SubmissionFilesSerializer)
        upload = store_upload(
            self.course, self.user, Purpose.SUBMISSIONS, preview_submissions, **given
        )
        return self.shown(upload, 202)

    @extend_schema(request=None, responses={202: JobSerializer})
    @action(detail=True, methods=["post"], parser_classes=[JSONParser])
    def confirm(self, request: Request, **_: Any) -> Response:
        return accepted(start(import_submissions, self.get_object(), self.user))

    def perform_destroy(self, instance: Upload) -> None:
        discard(instance)


class DataSetSerializer(ModelSerializer):
    class Meta:
        model = DataSet
        fields = ["id", "name", "is_simulated", "order_is_assumed", "changed_at"]


class AnalysisSettingsSerializer(Serializer):
    seed = serializers.IntegerField(min_value=0, max_value=2**31 - 1, default=0)
    drop_short = serializers.BooleanField(default=False)
    drop_sudden = serializers.BooleanField(default=False)


class ProblemSerializer(Serializer):
    key = serializers.CharField()
    activity = serializers.IntegerField(source="linked.pk", allow_null=True)
    outcomes = serializers.DictField(child=serializers.IntegerField())


class GroupSerializer(Serializer):
    key = serializers.CharField()
    name = serializers.CharField()
    sentence = serializers.CharField(allow_blank=True, help_text="What students are told.")
    is_a_lesson = serializers.BooleanField(help_text="A slip is none, until it is named.")
    kc = serializers.CharField(allow_blank=True)
    students = serializers.IntegerField()
    still_stuck = serializers.IntegerField()
    change = serializers.CharField(allow_blank=True)
    code = serializers.CharField(source="illustration.failure.activity.code")
    lines = serializers.ListField(
        source="illustration.failure.rail", child=serializers.IntegerField()
    )


class GroupQuerySerializer(Serializer):
    problem = serializers.CharField(required=False, help_text="Its key. All of them, if left out.")


class DataSets(mixins.ListModelMixin, mixins.DestroyModelMixin, InCourse):
    reading = Permission.USE_SUBMISSIONS
    writing = Permission.USE_SUBMISSIONS
    queryset = DataSet.objects.all()
    serializer_class = DataSetSerializer

    @extend_schema(request=AnalysisSettingsSerializer, responses={202: JobSerializer})
    @action(detail=True, methods=["post"])
    def analyse(self, request: Request, **_: Any) -> Response:
        job = request_analysis(
            self.get_object(), self.user, **self.given(AnalysisSettingsSerializer)
        )
        return accepted(job)

    @extend_schema(responses=OpenApiTypes.OBJECT)
    @action(detail=True)
    def report(self, request: Request, **_: Any) -> Response:
        """What the `find_kcs` command prints, and whether a change has overtaken it."""
        analyses = Analysis.objects.filter(data_set=self.get_object()).defer("values")
        if not (analysis := analyses.first()):
            raise Conflict("This data set has not been analysed yet.")
        return Response(analysis.report | {"is_catching_up": bool(catch_up_analysis(analysis))})

    @extend_schema(responses=ProblemSerializer(many=True))
    @action(detail=True, serializer_class=ProblemSerializer)
    def problems(self, request: Request, **_: Any) -> Response:
        """The problems, those on which most students are stuck first."""
        return self.paged(most_stuck_first(self._diagnosed()))

    @extend_schema(parameters=[GroupQuerySerializer], responses=GroupSerializer(many=True))
    @action(detail=True, serializer_class=GroupSerializer)
    def mistakes(self, request: Request, **_: Any) -> Response:
        """The mistakes in groups, the largest first."""
        data_set = self._diagnosed()
        key = self.given(GroupQuerySerializer).get("problem")
        problem = get_object_or_404(data_set.problems, key=key) if key else None
        return self.paged(Grouper(data_set).groups(problem))

    def _diagnosed(self) -> DataSet:
        data_set: DataSet = self.get_object()
        if catch_up_mistakes(data_set):
            raise Conflict("Its mistakes are still being found.")
        return data_set

    def perform_destroy(self, instance: DataSet) -> None:
        delete_data_set(instance)

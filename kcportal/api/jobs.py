from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from kcportal.api.base import InCourse, ModelSerializer, Serializer
from kcportal.courses.permissions import Permission
from kcportal.jobs.actions import cancel, jobs_visible_to
from kcportal.jobs.models import Job
from kcportal.training.actions import request_training
from recommender.methods import METHODS


class JobSerializer(ModelSerializer):
    started_by = serializers.CharField(allow_null=True)

    class Meta:
        model = Job
        fields = [
            "id", "kind", "state", "stage", "progress", "outcome", "log", "started_by",
            "created_at", "started_at", "finished_at",
        ]  # fmt: skip


def accepted(job: Job) -> Response:
    return Response(JobSerializer(job).data, 202)


class TrainingSerializer(Serializer):
    method = serializers.ChoiceField(list(METHODS), required=False)
    seed = serializers.IntegerField(min_value=0, max_value=2**31 - 1, required=False)


class Jobs(mixins.ListModelMixin, mixins.RetrieveModelMixin, InCourse):
    reading = Permission.READ_CURATION
    writing = Permission.TRAIN
    queryset = Job.objects.select_related("started_by")
    serializer_class = JobSerializer
    filterset_fields = ["kind", "state"]

    def get_queryset(self) -> QuerySet[Job]:
        if "course" not in self.kwargs:
            return Job.objects.none()
        return jobs_visible_to(self.user, self.course).select_related("started_by")

    @extend_schema(request=TrainingSerializer, responses={202: JobSerializer})
    @action(detail=False, methods=["post"])
    def train(self, request: Request, **_: Any) -> Response:
        return accepted(request_training(self.course, self.user, **self.given(TrainingSerializer)))

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, **_: Any) -> Response:
        cancel(Job.objects.filter(pk=self.get_object().pk), f"Cancelled by {self.user}.")
        return self.shown(self.get_object())

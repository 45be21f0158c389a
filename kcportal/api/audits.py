from typing import Any

from django.db.models import QuerySet
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from kcportal.api.base import ActivityField, InCourse, ModelSerializer
from kcportal.audits.actions import give_verdict
from kcportal.courses.access import may
from kcportal.courses.permissions import Permission
from kcportal.recommendations.models import Verdict


class VerdictSerializer(ModelSerializer):
    activity, recommended = ActivityField(), ActivityField()
    better = ActivityField(required=False, allow_null=True)
    judge = serializers.CharField(read_only=True)
    is_stale = serializers.BooleanField(read_only=True)

    class Meta:
        model = Verdict
        read_only_fields = ["source", "model_version", "score", "kcs"]
        fields = [
            "id", "activity", "recommended", "rating", "misleading", "note", "better", "judge",
            "given_at", "is_stale", *read_only_fields,
        ]  # fmt: skip

    def to_representation(self, instance: Verdict) -> dict[str, Any]:
        better = instance.better_match
        return super().to_representation(instance) | {"better": better and better.pk}


class Verdicts(mixins.ListModelMixin, InCourse):
    """Verdicts on recommendations. A TA sees only their own."""

    reading = Permission.AUDIT
    writing = Permission.AUDIT
    queryset = Verdict.objects.select_related("judge", "activity", "recommended", "better")
    serializer_class = VerdictSerializer
    filterset_fields = ["rating", "source", "misleading"]

    def get_queryset(self) -> QuerySet[Verdict]:
        verdicts = super().get_queryset()
        if "course" in self.kwargs and not may(self.user, Permission.READ_VERDICTS, self.course):
            return verdicts.filter(judge=self.user)
        return verdicts

    def create(self, request: Request, **_: Any) -> Response:
        return self.shown(give_verdict(self.user, **self.given(VerdictSerializer)), 201)

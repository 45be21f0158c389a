from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from kcportal.api.base import InCourse, ModelSerializer
from kcportal.api.jobs import JobSerializer, accepted
from kcportal.courses.models import Activity
from kcportal.courses.permissions import Permission
from kcportal.jobs.actions import enqueue_once
from kcportal.llm.actions import start
from kcportal.llm.jobs import give_second_opinions
from kcportal.solving.jobs import find_solutions


class StandInSerializer(ModelSerializer):
    code = serializers.CharField(source="stand_in")
    source = serializers.CharField(source="stand_in_source")  # type: ignore[assignment]

    class Meta:
        model = Activity
        fields = ["id", "key", "revision", "source", "code"]


class StandIns(mixins.ListModelMixin, InCourse):
    """The code that stands in for missing solutions. To accept one, save it as the `code`."""

    reading = writing = Permission.EDIT_ACTIVITIES
    queryset = Activity.objects.filter(is_unsolved=True).exclude(stand_in_source="")
    serializer_class = StandInSerializer

    @extend_schema(request=None, responses={202: JobSerializer})
    def create(self, request: Request, **_: Any) -> Response:
        """Look in your classes and other courses. With a language model, draft the rest."""
        return accepted(enqueue_once(find_solutions, self.course, self.user))


class SecondOpinions(InCourse):
    writing = Permission.TRAIN

    @extend_schema(request=None, responses={202: JobSerializer})
    def create(self, request: Request, **_: Any) -> Response:
        """Have the language model choose among each challenge's first ten matches."""
        return accepted(start(give_second_opinions, self.course, self.user))

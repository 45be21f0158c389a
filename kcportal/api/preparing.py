from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from kcportal.api.base import ActivityField, InCourse, ModelSerializer, Serializer
from kcportal.api.recommendations import MatchSerializer
from kcportal.courses.models import Activity, Kind
from kcportal.courses.permissions import Permission
from kcportal.preparing import actions
from kcportal.preparing.candidates import LAST_BATCH, OFFERED, candidates_for
from kcportal.preparing.progress import progress_in
from kcportal.preparing.queue import task_for, tasks_for, tasks_in
from kcportal.recommendations.models import Choice


class ChoiceSerializer(ModelSerializer):
    made_by = serializers.CharField(allow_null=True)

    class Meta:
        model = Choice
        fields = ["example", "idea", "made_by"]


class TallySerializer(Serializer):
    opened = serializers.IntegerField()
    helped = serializers.IntegerField()
    did_not_help = serializers.IntegerField()


class TaskSerializer(Serializer):
    challenge = serializers.IntegerField(source="pk")
    choice = ChoiceSerializer(allow_null=True, help_text="Without an example, none fits.")
    suggestions = ChoiceSerializer(many=True, help_text="Of TAs. A TA gets only their own.")
    answers = TallySerializer(source="tally", allow_null=True, help_text="To its present help.")
    did_not_help = serializers.BooleanField(help_text="Students' answers have sent it back.")


class AnswerSerializer(Serializer):
    example = ActivityField(allow_null=True, help_text="Null says that none fits.")
    idea = serializers.CharField(
        max_length=40, default="", help_text="The key of a KC that it shows."
    )
    passed_over = serializers.ListField(
        child=ActivityField(), max_length=OFFERED, default=list, help_text="For the ranker."
    )


class CandidateSerializer(Serializer):
    match = MatchSerializer(source="comparison")
    obstacle = serializers.CharField(help_text="Why students cannot get it, if they cannot.")
    is_chosen = serializers.BooleanField()
    suggested_by = serializers.ListField(child=serializers.CharField())


class TopicQuerySerializer(Serializer):
    topic = serializers.IntegerField(
        min_value=1, max_value=2**63 - 1, default=None, help_text="By default, all."
    )


class SearchSerializer(Serializer):
    q = serializers.CharField(max_length=200, default="", help_text="Words to search for.")
    batch = serializers.IntegerField(min_value=0, max_value=LAST_BATCH, default=0)


class ProgressSerializer(Serializer):
    topic = serializers.IntegerField(source="topic.pk", allow_null=True)
    challenges = serializers.IntegerField()
    chosen = serializers.IntegerField()
    suggested = serializers.IntegerField()
    did_not_help = serializers.IntegerField()


class Help(InCourse):
    """Each challenge's help, by the challenge's number. A TA's choice is a suggestion."""

    reading = writing = Permission.AUDIT
    queryset = Activity.objects.filter(kind=Kind.CHALLENGE)
    serializer_class = TaskSerializer
    filter_backends = ()

    @extend_schema(parameters=[TopicQuerySerializer])
    def list(self, request: Request, **_: Any) -> Response:
        """The challenges. Those of one topic come in the order of Prepare."""
        pk = self.given(TopicQuerySerializer)["topic"]
        if pk:
            topic = get_object_or_404(self.course.topics, pk=pk)
            return self.paged(tasks_in(self.user, self.course, topic))
        challenges = self.course.activities.in_teaching_order().filter(kind=Kind.CHALLENGE)
        return self.paged(
            tasks_for(self.user, self.course, challenges.values_list("pk", flat=True))
        )

    def retrieve(self, request: Request, **_: Any) -> Response:
        return self.shown(task_for(self.user, self.get_object()))

    @extend_schema(request=AnswerSerializer)
    def update(self, request: Request, **_: Any) -> Response:
        challenge = self.get_object()
        actions.choose(self.user, challenge, **self.given(AnswerSerializer))
        return self.shown(task_for(self.user, challenge))

    def destroy(self, request: Request, **_: Any) -> Response:
        actions.take_back(self.user, self.get_object())
        return Response(status=204)

    @extend_schema(parameters=[SearchSerializer], responses=CandidateSerializer(many=True))
    @action(detail=True, pagination_class=None)
    def candidates(self, request: Request, **_: Any) -> Response:
        """The five examples that Prepare offers."""
        challenge = self.get_object()
        given = self.given(SearchSerializer)
        task = task_for(self.user, challenge)
        found = candidates_for(challenge, task, given["q"], given["batch"])
        return Response(CandidateSerializer(found, many=True).data)

    @extend_schema(responses=ProgressSerializer(many=True))
    @action(detail=False, serializer_class=ProgressSerializer)
    def progress(self, request: Request, **_: Any) -> Response:
        """How far each topic is prepared."""
        return self.paged(progress_in(self.course, self.user))

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from kcportal.api.base import InCourse, ModelSerializer, Serializer
from kcportal.courses.permissions import Permission
from kcportal.publishing import actions, withheld
from kcportal.publishing.models import Publication
from recommender.spoilers import Spoiler


class PublicationSerializer(ModelSerializer):
    link = serializers.SerializerMethodField()

    class Meta:
        model = Publication
        fields = ["id", "topic", "bundle", "link"]

    def get_link(self, publication: Publication) -> str:
        request: Request = self.context["request"]
        return request.build_absolute_uri(publication.get_absolute_url())


class SubjectSerializer(Serializer):
    topic = serializers.IntegerField(min_value=1, max_value=2**63 - 1, default=None)
    bundle = serializers.IntegerField(min_value=1, max_value=2**63 - 1, default=None)
    whole_course = serializers.BooleanField(default=False)

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        """Require exactly one subject. A mistyped field must not publish everything."""
        if sum(map(bool, given.values())) != 1:
            raise serializers.ValidationError("Give one of topic, bundle and whole_course.")
        return given


class Publications(mixins.ListModelMixin, mixins.DestroyModelMixin, InCourse):
    reading = writing = Permission.PUBLISH
    queryset = Publication.objects.all()
    serializer_class = PublicationSerializer

    @extend_schema(request=SubjectSerializer)
    def create(self, request: Request, **_: Any) -> Response:
        given = self.given(SubjectSerializer)
        course = self.course
        topic = given["topic"] and get_object_or_404(course.topics, pk=given["topic"])
        bundle = given["bundle"] and get_object_or_404(course.bundles, pk=given["bundle"])
        return self.shown(actions.publish(course, topic, bundle), 201)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def replace(self, request: Request, **_: Any) -> Response:
        """Give it a new link. The old one stops working."""
        publication = self.get_object()
        actions.replace_link(publication)
        return self.shown(publication)

    def perform_destroy(self, instance: Publication) -> None:
        actions.withdraw(instance)


class LeakSerializer(Serializer):
    activity = serializers.IntegerField()
    challenge = serializers.IntegerField(help_text="The same, where a statement gives its answer.")
    spoiler = serializers.ChoiceField([each.name for each in Spoiler], source="spoiler.name")
    digest = serializers.CharField()


class DigestsSerializer(Serializer):
    digests = serializers.ListField(child=serializers.CharField(), min_length=1, max_length=500)


class Spoilers(InCourse):
    """What students do not get, since it would spoil a challenge beside it."""

    reading = writing = Permission.PUBLISH
    serializer_class = LeakSerializer

    def list(self, request: Request, **_: Any) -> Response:
        return self.paged(withheld.unconfirmed_leaks(self.course))

    @extend_schema(request=DigestsSerializer, responses={204: None})
    @action(detail=False, methods=["post"])
    def confirm(self, request: Request, **_: Any) -> Response:
        withheld.confirm(self.course, self.user, self.given(DigestsSerializer)["digests"])
        return Response(status=204)

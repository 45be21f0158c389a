from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.pagination import PageNumberPagination
from rest_framework.request import Request
from rest_framework.response import Response

from kcportal.api.base import InCourse, ModelSerializer, Serializer
from kcportal.bundles.lessons import lessons_of
from kcportal.courses.permissions import Permission
from kcportal.publishing import actions, withheld
from kcportal.publishing.contents import FOREVER, Contents, pages_of
from kcportal.publishing.models import Publication
from kcportal.publishing.pages import Page
from kcportal.publishing.shortfalls import shortfalls_of
from recommender.spoilers import Spoiler


class PublicationSerializer(ModelSerializer):
    link = serializers.SerializerMethodField()

    class Meta:
        model = Publication
        fields = [
            "id",
            "topic",
            "bundle",
            "link",
            "opens_at",
            "only_chosen_help",
            "helps_with_attempts",
        ]

    def get_link(self, publication: Publication) -> str:
        request: Request = self.context["request"]
        return request.build_absolute_uri(publication.get_absolute_url())


class TermsSerializer(Serializer):
    opens_at = serializers.DateTimeField(required=False, allow_null=True)
    only_chosen_help = serializers.BooleanField(required=False)
    helps_with_attempts = serializers.BooleanField(required=False)


class SubjectSerializer(TermsSerializer):
    topic = serializers.IntegerField(min_value=1, max_value=2**63 - 1, default=None)
    bundle = serializers.IntegerField(min_value=1, max_value=2**63 - 1, default=None)
    whole_course = serializers.BooleanField(default=False)

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        """Require exactly one subject. A mistyped field must not publish everything."""
        if sum(bool(given[name]) for name in ("topic", "bundle", "whole_course")) != 1:
            raise serializers.ValidationError("Give one of topic, bundle and whole_course.")
        return given


class ShortfallSerializer(Serializer):
    kind = serializers.CharField()
    text = serializers.CharField()
    topic = serializers.IntegerField(source="topic.pk", allow_null=True, help_text="To publish.")


class StudentActivitySerializer(Serializer):
    id = serializers.IntegerField(source="pk")
    title = serializers.CharField()
    kind = serializers.CharField()
    language = serializers.CharField()
    statement = serializers.CharField()
    url = serializers.CharField()
    code = serializers.CharField(help_text="An example's program, or what a challenge starts from.")
    output = serializers.CharField()
    blocks = serializers.ListField(child=serializers.CharField())


class HintSerializer(Serializer):
    activity = StudentActivitySerializer()
    idea = serializers.CharField()
    lines = serializers.ListField(child=serializers.IntegerField())


class HelpSerializer(Serializer):
    is_chosen = serializers.BooleanField()
    examples = HintSerializer(many=True)


class MemberSerializer(Serializer):
    activity = StudentActivitySerializer()
    heading = serializers.CharField()
    help = HelpSerializer(allow_null=True)


class LessonGroupSerializer(Serializer):
    name = serializers.CharField(help_text="A bundle's, where it says more than the section's.")
    members = MemberSerializer(many=True)


class SectionSerializer(Serializer):
    heading = serializers.CharField()
    groups = LessonGroupSerializer(many=True)


class LessonPages(PageNumberPagination):
    page_size = 1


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
        terms = self.given(TermsSerializer, partial=True)
        return self.shown(actions.publish(course, topic, bundle, **terms), 201)

    @extend_schema(request=TermsSerializer)
    def partial_update(self, request: Request, **_: Any) -> Response:
        publication = self.get_object()
        actions.set_terms(publication, **self.given(TermsSerializer, partial=True))
        return self.shown(publication)

    @extend_schema(responses=ShortfallSerializer(many=True))
    @action(detail=True, serializer_class=ShortfallSerializer)
    def warnings(self, request: Request, **_: Any) -> Response:
        """What students would miss."""
        return self.paged(shortfalls_of(self.get_object()))

    @extend_schema(responses=SectionSerializer(many=True))
    @action(detail=True, serializer_class=SectionSerializer, pagination_class=LessonPages)
    def lesson(self, request: Request, **_: Any) -> Response:
        """What students get once it is open. A page here is one of theirs, and counts as one."""
        publication = self.get_object()
        contents = Contents(lessons_of(self.course), at=FOREVER)
        parts = self.paginate_queryset(pages_of(contents.of(publication))) or []
        sections = [each for units in parts for each in Page(publication, contents, units).sections]
        return self.get_paginated_response(SectionSerializer(sections, many=True).data)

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

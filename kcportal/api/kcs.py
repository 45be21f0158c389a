from typing import Any

from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from kcportal.api.base import ActivityField, InCourse, ModelSerializer, Serializer
from kcportal.common.edits import Edit
from kcportal.courses.permissions import Permission
from kcportal.recommendations.catalogue import catalogue_of
from kcportal.recommendations.examples import create_kc, delete_kc, say_where
from kcportal.recommendations.inventory import CourseKc, inventory
from kcportal.recommendations.kcs import EDITABLE, KcBook, edit_kc
from kcportal.recommendations.models import KcEdit


class MarkingSerializer(Serializer):
    activity = ActivityField()
    lines = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=100_000),
        max_length=200,
        help_text="Those that show the KC. None say that the activity does not.",
    )


class OwnKcSerializer(MarkingSerializer):
    name = serializers.CharField(max_length=100)


class KcEditSerializer(ModelSerializer):
    class Meta:
        model = KcEdit
        fields = EDITABLE


class KcSerializer(Serializer):
    key = serializers.CharField()
    name = serializers.CharField()
    origin = serializers.ChoiceField(["built in", "discovered", "own"])
    description = serializers.CharField()
    parent_key = serializers.CharField(
        source="parent", help_text="The key of the KC of which it is a narrower case."
    )
    rules = serializers.ListField(child=serializers.CharField())
    edit = KcEditSerializer()
    first_topic = serializers.CharField(allow_null=True)
    activities = serializers.SerializerMethodField()

    def get_activities(self, kc: CourseKc) -> list[int]:
        pks: list[int] = kc.catalogue.pks[kc.rows].tolist()
        return pks


class Kcs(InCourse):
    reading = Permission.READ_ACTIVITIES
    writing = Permission.CURATE
    serializer_class = KcSerializer
    lookup_field, lookup_value_converter = "key", "slug"

    def list(self, request: Request, **_: Any) -> Response:
        """The KCs that the course shows, then those that instructors merged or ignored."""
        catalogue = catalogue_of(self.course)
        shown = inventory(catalogue)
        set_aside = sorted(catalogue.kcs.edits.keys() - {kc.key for kc in shown})
        return self.paged([*shown, *(CourseKc(catalogue, key) for key in set_aside)])

    @extend_schema(request=KcEditSerializer, responses={204: None})
    def partial_update(self, request: Request, key: str, **_: Any) -> Response:
        if key not in KcBook(self.course):
            raise Http404
        edit_kc(self.course, self.user, key, Edit(self.given(KcEditSerializer, partial=True)))
        return Response(status=204)

    @extend_schema(request=OwnKcSerializer, responses={201: KcSerializer})
    def create(self, request: Request, **_: Any) -> Response:
        """Make a KC of your own, whose rule is what stands on these lines."""
        given = self.given(OwnKcSerializer)
        catalogue_of(self.course)  # it needs a model
        key, _change = create_kc(
            self.course, self.user, given["name"], {given["activity"]: given["lines"]}
        )
        self.course.refresh_from_db()
        return self.shown(CourseKc(catalogue_of(self.course), key), 201)

    @extend_schema(request=MarkingSerializer, responses={204: None})
    @action(detail=True, methods=["post"])
    def markings(self, request: Request, key: str, **_: Any) -> Response:
        """Add it to an activity, or take it off."""
        given = self.given(MarkingSerializer)
        say_where(self.course, self.user, key, {given["activity"]: given["lines"]})
        return Response(status=204)

    def destroy(self, request: Request, key: str, **_: Any) -> Response:
        if key not in KcBook(self.course):
            raise Http404
        delete_kc(self.course, self.user, key)
        return Response(status=204)

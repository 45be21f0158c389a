from typing import Any

import django_filters
from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from kcportal.accounts.access import user_of
from kcportal.api.base import InCourse, ModelSerializer, Pages, Serializer
from kcportal.bundles.models import bundle_by_bundle
from kcportal.common.edits import Edit
from kcportal.common.text import caseless_pattern
from kcportal.courses import actions
from kcportal.courses.access import course_for
from kcportal.courses.forms import search
from kcportal.courses.models import Activity, Course, Topic
from kcportal.courses.permissions import Permission
from kcportal.courses.programs import language_of
from kcportal.editing.actions import edit_activity
from kcportal.exchange.copying import copy_activity
from kcportal.history.deletion import delete_activities


class CourseSerializer(ModelSerializer):
    class Meta:
        model = Course
        fields = ["slug", "title", "created_at", "is_shared"]
        read_only_fields = ["slug"]


class Courses(viewsets.ModelViewSet[Course]):
    queryset = Course.objects.none()
    serializer_class = CourseSerializer
    pagination_class = Pages
    lookup_field = "slug"
    lookup_url_kwarg = "course"
    lookup_value_converter = "slug"
    http_method_names = ["get", "post", "patch", "delete", "head", "options"]

    def get_queryset(self) -> QuerySet[Course]:
        return Course.objects.visible_to(user_of(self.request))

    def get_object(self) -> Course:
        is_change = self.action in ("partial_update", "destroy")
        permission = Permission.MANAGE if is_change else Permission.READ_ACTIVITIES
        return course_for(user_of(self.request), self.kwargs["course"], permission)

    def perform_create(self, serializer: Any) -> None:
        title = serializer.validated_data["title"]
        serializer.instance = actions.create_course(title, user_of(self.request))
        self.perform_update(serializer)

    def perform_update(self, serializer: Any) -> None:
        edit = Edit(serializer.validated_data)
        actions.change_course(serializer.instance, edit, user_of(self.request))

    def perform_destroy(self, instance: Course) -> None:
        actions.delete_course(instance)


class TopicSerializer(ModelSerializer):
    class Meta:
        model = Topic
        fields = ["id", "name", "position"]


class Topics(mixins.ListModelMixin, InCourse):
    reading = Permission.READ_ACTIVITIES
    queryset = Topic.objects.all()
    serializer_class = TopicSerializer


class ActivitySerializer(ModelSerializer):
    key = serializers.CharField(max_length=300, required=False, help_text="Its id in files.")
    code = serializers.CharField(
        trim_whitespace=False, allow_blank=True, help_text="Empty for an unsolved challenge."
    )
    starter = serializers.CharField(
        trim_whitespace=False, max_length=100_000, required=False, allow_blank=True
    )
    topic = serializers.CharField(
        max_length=200,
        required=False,
        allow_null=True,
        help_text="By name. A new name adds a topic.",
    )
    bundle = serializers.IntegerField(source="placement.bundle_id", read_only=True, allow_null=True)
    blocks = serializers.ListField(
        child=serializers.CharField(trim_whitespace=False, max_length=10_000),
        max_length=200,
        required=False,
        help_text="Of a Parsons puzzle, with the wrong ones. Students get them shuffled.",
    )
    revision = serializers.IntegerField(
        required=False, min_value=1, help_text="Send it back to be refused if it has changed."
    )

    class Meta:
        model = Activity
        fields = [
            "id", "key", "title", "kind", "topic", "bundle", "language", "statement", "code", "url",
            "starter", "blanks", "blanks_in_doubt", "notes", "error_line", "revision", "updated_at",
            "is_unsolved", "stand_in_source", "provenance", "hold", "section", "place", "series",
            "blocks", "output",
        ]  # fmt: skip
        read_only_fields = ["blanks", "blanks_in_doubt", "notes"]


class CopySerializer(Serializer):
    original = serializers.IntegerField(min_value=1, max_value=2**63 - 1)
    topic = serializers.IntegerField(min_value=1, max_value=2**63 - 1, default=None)


class ActivityFilters(django_filters.FilterSet):
    q = django_filters.CharFilter(
        method=lambda rows, _, words: search(rows, words), max_length=200, label="Words to find"
    )
    topic = django_filters.CharFilter(
        method=lambda rows, _, name: rows.filter(topic__name__regex=f"^{caseless_pattern(name)}$"),
        max_length=200,
        label="The topic's name",
    )
    unbundled = django_filters.BooleanFilter("placement", "isnull")

    class Meta:
        model = Activity
        fields = ["key", "kind", "language", "is_unsolved", "hold"]


class Activities(InCourse, viewsets.ModelViewSet[Activity]):
    reading = Permission.READ_ACTIVITIES
    writing = Permission.EDIT_ACTIVITIES
    queryset = bundle_by_bundle(Activity.objects.all()).select_related("topic", "placement")
    serializer_class = ActivitySerializer
    filterset_class = ActivityFilters
    http_method_names = Courses.http_method_names

    def perform_create(self, serializer: Any) -> None:
        values = serializer.validated_data
        values.pop("revision", None)
        language = values.get("language") or language_of(
            values["code"] or values.get("starter", "")
        )
        serializer.instance = Activity(course=self.course, language=language)
        self.perform_update(serializer)

    @transaction.atomic
    def perform_update(self, serializer: Any) -> None:
        for field, value in serializer.validated_data.items():
            if field == "topic":
                value = actions.topics_named(self.course, [value]).get(value)
            setattr(serializer.instance, field, value)
        edit_activity(serializer.instance, self.user)

    @extend_schema(request=CopySerializer, responses={201: ActivitySerializer})
    @action(detail=False, methods=["post"])
    def copy(self, request: Request, **_: Any) -> Response:
        """Copy one in from another of your courses, or from a library."""
        given = self.given(CopySerializer)
        topic = get_object_or_404(self.course.topics, pk=given["topic"]) if given["topic"] else None
        activity, _change = copy_activity(self.course, self.user, given["original"], topic)
        return self.shown(activity, 201)

    def perform_destroy(self, instance: Activity) -> None:
        delete_activities(self.course, self.user, [instance.pk])

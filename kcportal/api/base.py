"""What the endpoints of a course share."""

from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.exceptions import MethodNotAllowed
from rest_framework.pagination import PageNumberPagination
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import GenericViewSet

from kcportal.accounts.access import user_of
from kcportal.accounts.models import User
from kcportal.courses.access import course_for
from kcportal.courses.models import Activity, Course
from kcportal.courses.permissions import Permission

Serializer = serializers.Serializer[Any]
ModelSerializer = serializers.ModelSerializer[Any]


class Pages(PageNumberPagination):
    page_size = 50
    page_size_query_param = "page_size"
    max_page_size = 500


class InCourse(GenericViewSet[Any]):
    """An endpoint names the permissions that reading and writing take. Without one, nobody may."""

    queryset: Any = Activity.objects.none()  # for endpoints that have no table of their own
    reading: Permission | None = None
    writing: Permission | None = None
    lookup_value_converter = "int"
    pagination_class = Pages

    @property
    def user(self) -> User:
        return user_of(self.request)

    @cached_property
    def course(self) -> Course:
        permission = self.reading if self.request.method in SAFE_METHODS else self.writing
        if not permission:
            raise MethodNotAllowed(self.request.method or "")
        return course_for(self.user, self.kwargs["course"], permission)

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        if "course" in self.kwargs:
            _ = self.course

    def get_queryset(self) -> QuerySet[Any]:
        rows = super().get_queryset()
        return rows.filter(course=self.course) if "course" in self.kwargs else rows.none()

    def given(self, kind: type[serializers.BaseSerializer[Any]], **options: Any) -> dict[str, Any]:
        """The request's valid data: its query if it reads, and its body if it writes."""
        data = (
            self.request.query_params if self.request.method in SAFE_METHODS else self.request.data
        )
        serializer = kind(data=data, context=self.get_serializer_context(), **options)
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)

    def shown(self, thing: object, status: int = 200) -> Response:
        return Response(self.get_serializer(thing).data, status)

    def paged(self, things: Any) -> Response:
        page = self.paginate_queryset(things)
        return self.get_paginated_response(self.get_serializer(page, many=True).data)


class ActivityField(serializers.PrimaryKeyRelatedField[Activity]):
    """An activity of the course in the address. Any other is unknown."""

    queryset = Activity.objects.all()

    def __init__(self, **options: Any) -> None:
        super().__init__(pk_field=serializers.IntegerField(), **options)

    def get_queryset(self) -> QuerySet[Activity]:
        course: Course = self.context["view"].course
        return course.activities.all()

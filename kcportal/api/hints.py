"""Hints for autograders. Their token belongs to a course, and opens nothing else."""

from typing import Any, cast

from django.contrib.auth.models import AnonymousUser
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed, NotFound, Throttled
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from kcportal.accounts.secrets import digest_of
from kcportal.api.base import InCourse, Serializer
from kcportal.api.publishing import HintSerializer
from kcportal.bundles.lessons import lessons_of
from kcportal.courses.models import Course
from kcportal.courses.permissions import Permission
from kcportal.publishing import actions
from kcportal.publishing.attempts import Hint, TooMany, help_with
from kcportal.publishing.contents import Contents
from recommender.syntax.source import split_lines


class CourseToken(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[AnonymousUser, Course]:
        if not (course := Course.objects.filter(hint_token__digest=digest_of(key)).first()):
            raise AuthenticationFailed("This is no course's token for hints, or it was revoked.")
        return AnonymousUser(), course


class CourseTokenScheme(OpenApiAuthenticationExtension):
    target_class = CourseToken
    name = "hint_token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class HasAToken(BasePermission):
    def has_permission(self, request: Request, view: APIView) -> bool:
        return bool(request.auth)


class AttemptSerializer(Serializer):
    challenge = serializers.CharField(max_length=300, help_text="The id that it was imported with.")
    code = serializers.CharField(trim_whitespace=False, allow_blank=True)
    has_failed = serializers.BooleanField(default=False, help_text="Whether it failed its tests.")


class AttemptHintSerializer(Serializer):
    is_sure = serializers.BooleanField(help_text="False never means that the program is right.")
    line = serializers.IntegerField(allow_null=True)
    name = serializers.CharField()
    sentence = serializers.CharField()
    example = HintSerializer(allow_null=True)
    text = serializers.SerializerMethodField(help_text="All of it, to show as it is.")

    def get_text(self, hint: Hint) -> str:
        name = f"This may be the trouble: {hint.name}. " if hint.name else ""
        text = f"{hint.advice} {name}{hint.sentence}".lstrip()
        if example := hint.example:
            text += f"\n\n“{example.heading}” shows this step, on {example.marked_lines}:\n"
            for number, line in enumerate(split_lines(example.activity.code.rstrip()), 1):
                text += f"\n{number:>3}  {line}"
        return text


class Hints(APIView):
    authentication_classes = [CourseToken]
    permission_classes = [HasAToken]
    throttle_classes = ()  # hints have a limit for each course

    @extend_schema(request=AttemptSerializer, responses=AttemptHintSerializer)
    def post(self, request: Request) -> Response:
        """The hint that the challenge's page would give. The attempt is not stored."""
        given = AttemptSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        course = cast(Course, request.auth)
        contents = Contents(lessons_of(course))
        named = course.activities.filter(key=given.validated_data["challenge"]).first()
        if not (challenge := named and contents.challenge_with_hints(named.pk)):
            raise NotFound("No challenge with this id is published with hints switched on.")
        code = given.validated_data["code"]
        try:
            hint = help_with(challenge, code, contents, given.validated_data["has_failed"])
        except TooMany as reason:
            raise Throttled(detail=str(reason)) from reason
        return Response(AttemptHintSerializer(hint).data)


class TokenSerializer(Serializer):
    token = serializers.CharField(help_text="It is not shown again.")


class HintTokens(InCourse):
    writing = Permission.PUBLISH
    serializer_class = TokenSerializer

    @extend_schema(request=None)
    def create(self, request: Request, **_: Any) -> Response:
        """Make the course's token for hints. The one before it stops working."""
        return self.shown({"token": actions.make_hint_token(self.course)}, 201)

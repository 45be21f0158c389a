from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from kcportal.api.base import InCourse
from kcportal.api.jobs import JobSerializer, accepted
from kcportal.common.errors import Conflict
from kcportal.courses.permissions import Permission
from kcportal.curriculum.atlas import atlas_of
from kcportal.curriculum.jobs import draw_map
from kcportal.curriculum.models import shown_map
from kcportal.jobs.actions import enqueue_once


class Map(InCourse):
    reading = Permission.READ_CURATION
    writing = Permission.TRAIN
    pagination_class = None  # type: ignore[assignment]

    @extend_schema(responses=OpenApiTypes.OBJECT)
    def list(self, request: Request, **_: Any) -> Response:
        """What the `curriculum_map` command prints."""
        if not (version := shown_map(self.course)):
            raise Conflict("This course has no map yet.")
        return Response(atlas_of(version, self.course).as_json())

    @extend_schema(request=None, responses={202: JobSerializer})
    def create(self, request: Request, **_: Any) -> Response:
        """Draw the map anew."""
        return accepted(enqueue_once(draw_map, self.course, self.user))

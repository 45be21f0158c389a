from typing import Any

from django.db.models import prefetch_related_objects
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from kcportal.api.base import ActivityField, InCourse, ModelSerializer, Serializer
from kcportal.api.recommendations import BriefActivitySerializer
from kcportal.bundles import actions
from kcportal.bundles.models import Bundle, Placement
from kcportal.bundles.proposals import Proposer, accept_strong, all_proposals
from kcportal.common.edits import Edit
from kcportal.courses.models import Activity
from kcportal.courses.permissions import Permission
from kcportal.history.models import Change
from kcportal.history.undoing import undo
from kcportal.recommendations.catalogue import catalogue_of

_NOTHING = {204: None}


class BundleSerializer(ModelSerializer):
    activities = serializers.ListField(source="members", child=serializers.IntegerField())
    etag = serializers.CharField()

    class Meta:
        model = Bundle
        fields = ["id", "name", "position", "activities", "etag"]


class MembersSerializer(Serializer):
    activities = serializers.ListField(child=ActivityField(), max_length=1000)


class AdditionSerializer(MembersSerializer):
    before = serializers.IntegerField(
        default=None, help_text="A member. Without one, they go last."
    )


class NewBundleSerializer(MembersSerializer):
    name = serializers.CharField(max_length=200)


class RenamingSerializer(Serializer):
    name = serializers.CharField(max_length=200)
    etag = serializers.CharField(required=False, help_text="Send it to be refused if it is old.")


class OtherBundleSerializer(Serializer):
    other = serializers.IntegerField(min_value=1)


def _origins(activities: list[Activity]) -> actions.Origins:
    now = dict(Placement.objects.filter(activity__in=activities).values_list("activity", "bundle"))
    return {activity.pk: now.get(activity.pk) for activity in activities}


class Bundles(mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.DestroyModelMixin, InCourse):
    reading = Permission.READ_CURATION
    writing = Permission.CURATE
    queryset = Bundle.objects.prefetch_related("placements")
    serializer_class = BundleSerializer
    filterset_fields = ["name"]

    @extend_schema(request=NewBundleSerializer)
    def create(self, request: Request, **_: Any) -> Response:
        """Create a bundle.

        Its activities leave the bundles that they were in, so this also splits one.
        """
        given = self.given(NewBundleSerializer)
        origins = _origins(given["activities"])
        return self.shown(
            actions.create_bundle(self.course, self.user, given["name"], origins), 201
        )

    @extend_schema(request=RenamingSerializer)
    def partial_update(self, request: Request, **_: Any) -> Response:
        bundle = self.get_object()
        given = self.given(RenamingSerializer)
        actions.rename(
            self.course, self.user, bundle.pk, Edit({"name": given["name"]}), given.get("etag")
        )
        return self.shown(self.get_object())

    def perform_destroy(self, instance: Bundle) -> None:
        actions.delete_bundle(self.course, self.user, instance.pk, None)

    @extend_schema(request=AdditionSerializer)
    @action(detail=True, methods=["post"])
    def add(self, request: Request, **_: Any) -> Response:
        bundle = self.get_object()
        given = self.given(AdditionSerializer)
        origins = _origins(given["activities"])
        actions.move(self.course, self.user, origins, bundle.pk, given["before"])
        return self.shown(self.get_object())

    @extend_schema(request=MembersSerializer, responses=_NOTHING)
    @action(detail=True, methods=["post"])
    def remove(self, request: Request, **_: Any) -> Response:
        bundle = self.get_object()
        leaving = self.given(MembersSerializer)["activities"]
        actions.move(self.course, self.user, {each.pk: bundle.pk for each in leaving}, None)
        return Response(status=204)

    @extend_schema(request=OtherBundleSerializer)
    @action(detail=True, methods=["post"])
    def merge(self, request: Request, **_: Any) -> Response:
        """Merge the other bundle into this one."""
        both = self.get_object().pk, self.given(OtherBundleSerializer)["other"]
        return self.shown(actions.merge(self.course, self.user, dict.fromkeys(both)))

    @extend_schema(request=OtherBundleSerializer)
    @action(detail=True, methods=["post"])
    def swap(self, request: Request, **_: Any) -> Response:
        """Change places with the other bundle."""
        bundle = self.get_object()
        other = self.given(OtherBundleSerializer)["other"]
        is_above = self.course.bundles.filter(pk=other, position__gt=bundle.position).exists()
        both = (bundle.pk, other) if is_above else (other, bundle.pk)
        actions.swap(self.course, self.user, *both)
        return self.shown(self.get_object())


class OfferSerializer(Serializer):
    activities = serializers.ListField(child=ActivityField(), min_length=1, max_length=50)
    name = serializers.CharField(max_length=200, default="")
    bundle = serializers.IntegerField(min_value=1, allow_null=True, default=None)
    left_out = serializers.ListField(
        child=ActivityField(),
        max_length=50,
        default=list,
        help_text="Members of the proposal that are turned down, and kept apart from the others.",
    )


class ProposalSerializer(Serializer):
    name = serializers.CharField()
    bundle = serializers.IntegerField(source="offer.bundle", allow_null=True, help_text="To join.")
    activities = serializers.ListField(source="offer.activities", child=serializers.IntegerField())
    members = BriefActivitySerializer(many=True)
    score = serializers.FloatField()
    strength = serializers.ChoiceField(["weak", "fair", "strong"])
    kcs = serializers.ListField(child=serializers.CharField())


class CutSerializer(Serializer):
    cut = serializers.FloatField(min_value=0.05, max_value=1, required=False)


class Proposals(InCourse):
    reading = Permission.READ_CURATION
    writing = Permission.CURATE
    serializer_class = ProposalSerializer

    @extend_schema(parameters=[CutSerializer])
    def list(self, request: Request, **_: Any) -> Response:
        cut = self.given(CutSerializer).get("cut")
        return self.paged(all_proposals(catalogue_of(self.course), cut))

    @extend_schema(request=CutSerializer, responses=BundleSerializer(many=True))
    @action(detail=False, methods=["post"], url_path="accept-strong", pagination_class=None)
    def accept_strong(self, request: Request, **_: Any) -> Response:
        """Accept every strong proposal of the course, as one step."""
        proposer = Proposer(catalogue_of(self.course), self.given(CutSerializer).get("cut"))
        bundles = accept_strong(proposer, self.user)
        prefetch_related_objects(bundles, "placements")
        return Response(BundleSerializer(bundles, many=True).data)

    @extend_schema(request=OfferSerializer, responses=BundleSerializer)
    @action(detail=False, methods=["post"])
    def accept(self, request: Request, **_: Any) -> Response:
        """Send a proposal back as it came, or with another name or fewer activities."""
        (bundle,) = actions.accept(self.course, self.user, [self._offer()])
        return Response(BundleSerializer(bundle).data)

    @extend_schema(request=OfferSerializer, responses=_NOTHING)
    @action(detail=False, methods=["post"])
    def reject(self, request: Request, **_: Any) -> Response:
        actions.reject(self.course, self.user, self._offer())
        return Response(status=204)

    def _offer(self) -> actions.Offer:
        given = self.given(OfferSerializer)
        activities = [activity.pk for activity in given["activities"]]
        left_out = [each.pk for each in given["left_out"] if each.pk not in activities]
        return actions.Offer(activities, given["name"], given["bundle"], left_out)


class ChangeSerializer(ModelSerializer):
    author = serializers.CharField(allow_null=True)

    class Meta:
        model = Change
        fields = ["id", "summary", "warning", "author", "made_at", "is_undone"]


class Changes(mixins.ListModelMixin, InCourse):
    reading = Permission.READ_CURATION
    writing = Permission.CURATE
    queryset = Change.objects.select_related("author").defer("before", "after")
    serializer_class = ChangeSerializer

    @extend_schema(request=None, responses=_NOTHING)
    @action(detail=True, methods=["post"])
    def undo(self, request: Request, **_: Any) -> Response:
        undo(self.get_object(), self.user)
        return Response(status=204)

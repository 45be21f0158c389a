from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from kcportal.api.base import ActivityField, InCourse, ModelSerializer, Serializer
from kcportal.courses.access import may
from kcportal.courses.activities import snippet_of
from kcportal.courses.models import Activity, language_choices
from kcportal.courses.permissions import Permission
from kcportal.recommendations import ranking
from kcportal.recommendations.catalogue import catalogue_of
from kcportal.recommendations.comparison import Share, compare_all
from kcportal.recommendations.decisions import decide
from kcportal.recommendations.elsewhere import fill_for, match_everywhere
from kcportal.recommendations.models import Decision
from kcportal.recommendations.preparation import preparation
from kcportal.recommendations.standings import Standing
from recommender.explanation import Rail


class BriefActivitySerializer(Serializer):
    id = serializers.IntegerField(source="pk")
    key = serializers.CharField()
    title = serializers.CharField()
    kind = serializers.CharField()
    language = serializers.CharField()


class SpanSerializer(Serializer):
    first_line = serializers.IntegerField()
    last_line = serializers.IntegerField()
    attention = serializers.FloatField()


def _spans(rail: Rail) -> list[dict[str, Any]]:
    spans: list[dict[str, Any]] = []
    for line, attention in rail.items():
        if line - 1 in rail:
            spans[-1] |= {"last_line": line, "attention": max(attention, spans[-1]["attention"])}
        else:
            spans.append({"first_line": line, "last_line": line, "attention": attention})
    return spans


class ContributionSerializer(Serializer):
    key = serializers.CharField(help_text="A KC's key, or that of other evidence.")
    name = serializers.CharField()
    letter = serializers.CharField(help_text="Of its rail, where it has one. A leads.")
    amount = serializers.FloatField(help_text="The amounts add up to the score.")
    spans = SpanSerializer(many=True)
    recommended_spans = SpanSerializer(many=True)

    def to_representation(self, instance: Share) -> dict[str, Any]:
        spans = {"spans": _spans(instance.left), "recommended_spans": _spans(instance.right)}
        return super().to_representation(vars(instance) | spans)


class DecisionSerializer(ModelSerializer):
    first, second = ActivityField(), ActivityField()
    made_by = serializers.CharField(read_only=True, allow_null=True)

    class Meta:
        model = Decision
        fields = ["id", "first", "second", "ruling", "made_by", "made_at"]
        validators: list[Any] = []


class MatchSerializer(Serializer):
    recommended = BriefActivitySerializer(source="right")
    course = serializers.SlugField(source="catalogue.course.slug", help_text="That it is in.")
    comes_later = serializers.BooleanField(help_text="It is in a later topic.")
    score = serializers.FloatField()
    chance = serializers.FloatField(allow_null=True, help_text="That the example helps.")
    strength = serializers.ChoiceField(["weak", "fair", "strong"])
    is_by_statement = serializers.BooleanField(help_text="One of the two has no solution yet.")
    decision = DecisionSerializer(allow_null=True, help_text="Set where a person pinned it.")
    standing = serializers.ChoiceField(
        [standing.value for standing in Standing],
        allow_null=True,
        help_text="What moved it from where its score would put it: a person, or a language model.",
    )
    reason = serializers.CharField(help_text="The language model's, where it chose this match.")
    contributions = ContributionSerializer(source="shares", many=True)
    needs = serializers.ListField(child=serializers.CharField())
    point = serializers.CharField(help_text="One sentence that says why they match.")


class MatchQuerySerializer(Serializer):
    kind = serializers.ChoiceField(ranking.KIND_FILTERS, default="other")
    language = serializers.ChoiceField(ranking.LANGUAGE_FILTERS, default="same")
    up_to_here = serializers.BooleanField(default=False, help_text="Leave out later topics.")
    top = serializers.IntegerField(min_value=1, max_value=50, default=5)


class SnippetSerializer(Serializer):
    code = serializers.CharField(trim_whitespace=False)
    language = serializers.ChoiceField(list(language_choices()), required=False)
    any_language = serializers.BooleanField(default=False)
    everywhere = serializers.BooleanField(default=False, help_text="Your other courses too.")
    top = serializers.IntegerField(min_value=1, max_value=50, default=5)


class NamedKcSerializer(Serializer):
    key = serializers.CharField()
    name = serializers.CharField()


class ReadingSerializer(Serializer):
    example = BriefActivitySerializer()
    kcs = NamedKcSerializer(many=True)
    comes_later = serializers.BooleanField()


class PreparationSerializer(Serializer):
    readings = ReadingSerializer(many=True)
    uncovered = NamedKcSerializer(many=True, help_text="The KCs that no example shows.")


class GapSerializer(Serializer):
    kc = serializers.CharField(default="", help_text="The key of a built-in KC that they show.")


class Recommendations(InCourse):
    reading = Permission.READ_ACTIVITIES
    queryset = Activity.objects.all()
    serializer_class = MatchSerializer
    pagination_class = None  # type: ignore[assignment]

    @extend_schema(parameters=[MatchQuerySerializer], responses=MatchSerializer(many=True))
    @action(detail=True)
    def recommendations(self, request: Request, **_: Any) -> Response:
        activity = self.get_object()
        catalogue = catalogue_of(self.course)
        given = self.given(MatchQuerySerializer)
        top = given.pop("top")
        matches = ranking.recommend(catalogue, activity, ranking.Filters(**given), top)
        if not may(
            self.user, Permission.READ_CURATION, self.course
        ):  # a library shares no verdicts
            matches = [match._replace(standing=None) for match in matches]
        return Response(MatchSerializer(compare_all(catalogue, activity, matches), many=True).data)

    @action(detail=True, serializer_class=PreparationSerializer)
    def preparation(self, request: Request, **_: Any) -> Response:
        """The fewest examples that together cover its KCs."""
        return self.shown(preparation(catalogue_of(self.course), self.get_object()))

    @extend_schema(parameters=[GapSerializer], responses=MatchSerializer(many=True))
    @action(detail=True)
    def elsewhere(self, request: Request, **_: Any) -> Response:
        """Activities of the other kind for it, from your other courses and the libraries."""
        found = fill_for(self.user, self.get_object(), self.given(GapSerializer)["kc"])
        return Response(MatchSerializer(found, many=True).data)


class Match(InCourse):
    writing = Permission.READ_ACTIVITIES
    pagination_class = None  # type: ignore[assignment]

    @extend_schema(request=SnippetSerializer, responses=MatchSerializer(many=True))
    def create(self, request: Request, **_: Any) -> Response:
        """What the course has for a snippet. Nothing is saved."""
        given = self.given(SnippetSerializer)
        catalogue = catalogue_of(self.course)
        snippet = snippet_of(given["code"], given.get("language", ""))
        options = snippet, given["any_language"], given["top"]
        if given["everywhere"]:
            found = match_everywhere(self.user, self.course, *options)
        else:
            found = compare_all(catalogue, snippet, ranking.match_snippet(catalogue, *options))
        return Response(MatchSerializer(found, many=True).data)


class Decisions(mixins.ListModelMixin, mixins.DestroyModelMixin, InCourse):
    """Pins and blocks. Each holds in both directions."""

    reading = Permission.READ_CURATION
    writing = Permission.CURATE
    queryset = Decision.objects.select_related("made_by")
    serializer_class = DecisionSerializer
    filterset_fields = ["ruling"]

    def create(self, request: Request, **_: Any) -> Response:
        given = self.given(DecisionSerializer)
        return self.shown(decide(given["first"], given["second"], given["ruling"], self.user), 201)

    def perform_destroy(self, instance: Decision) -> None:
        decide(instance.first, instance.second, "", self.user)

from django.urls import include, path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.routers import SimpleRouter

from kcportal.api import (
    audits,
    bundles,
    courses,
    curriculum,
    hints,
    imports,
    jobs,
    kcs,
    learning,
    preparing,
    publishing,
    recommendations,
    solving,
)

top = SimpleRouter(use_regex_path=False)
top.register("courses", courses.Courses, "course")

in_course = SimpleRouter(use_regex_path=False)
for prefix, endpoint in [
    ("topics", courses.Topics),
    ("activities", courses.Activities),
    ("activities", recommendations.Recommendations),
    ("imports", imports.Imports),
    ("match", recommendations.Match),
    ("stand-ins", solving.StandIns),
    ("second-opinions", solving.SecondOpinions),
    ("kcs", kcs.Kcs),
    ("decisions", recommendations.Decisions),
    ("proposals", bundles.Proposals),
    ("bundles", bundles.Bundles),
    ("changes", bundles.Changes),
    ("help", preparing.Help),
    ("publications", publishing.Publications),
    ("hint-token", hints.HintTokens),
    ("spoilers", publishing.Spoilers),
    ("verdicts", audits.Verdicts),
    ("map", curriculum.Map),
    ("submission-imports", learning.SubmissionImports),
    ("data-sets", learning.DataSets),
    ("jobs", jobs.Jobs),
]:
    in_course.register(prefix, endpoint, endpoint.__name__.lower())

docs = SpectacularSwaggerSplitView.as_view(url_name="api:schema", template_name="api/docs.html")
docs.login_required = True  # type: ignore[attr-defined]  # a stranger gets the sign-in page

app_name = "api"
urlpatterns = [
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path("", RedirectView.as_view(pattern_name="api:docs"), name="root"),
    path("docs/", docs, name="docs"),
    path("hints/", hints.Hints.as_view(), name="hints"),
    path("", include(top.urls)),
    path("courses/<slug:course>/", include(in_course.urls)),
]

from django.urls import include, path

from kcportal.server.health import health

COURSE = "courses/<slug:slug>/"

handler500 = "kcportal.server.failures.failure"

urlpatterns = [
    path("health/", health, name="health"),
    path("", include("kcportal.accounts.urls")),
    path("", include("kcportal.courses.urls")),
    path(COURSE, include("kcportal.recommendations.urls")),
    path(COURSE, include("kcportal.history.urls")),
    path(COURSE, include("kcportal.editing.urls")),
    path(COURSE, include("kcportal.bundles.urls")),
    path(COURSE, include("kcportal.findings.urls")),
    path(COURSE, include("kcportal.jobs.urls")),
    path(COURSE, include("kcportal.audits.urls")),
    path(COURSE, include("kcportal.llm.urls")),
    path(COURSE, include("kcportal.evaluation.urls")),
    path(COURSE, include("kcportal.curriculum.urls")),
    path(COURSE, include("kcportal.learning.urls")),
    path(COURSE, include("kcportal.solving.urls")),
    path(COURSE, include("kcportal.preparing.urls")),
    path("api/v1/", include("kcportal.api.urls")),
    path("", include("kcportal.training.urls")),
    path("", include("kcportal.publishing.urls")),
    path("", include("kcportal.lms.urls")),
    path("", include("kcportal.sso.urls")),
    path(COURSE, include("kcportal.exchange.urls")),
]

from django.urls import path

from kcportal.training import views

app_name = "training"
urlpatterns = [
    path("courses/<slug:slug>/retrain/", views.retrain, name="retrain"),
    path("admin/", views.overview, name="overview"),
    path("admin/jobs/<int:pk>/", views.change_job, name="change-job"),
    path("admin/versions/<int:pk>/", views.change_version, name="change-version"),
    path("admin/versions/<int:pk>/compare/<int:other>/", views.comparison, name="compare"),
]

from django.urls import path

from kcportal.training import views

app_name = "training"
urlpatterns = [
    path("courses/<slug:slug>/retrain/", views.retrain, name="retrain"),
]

from django.urls import path

from kcportal.evaluation import views

app_name = "evaluation"
urlpatterns = [
    path("quality/", views.report, name="report"),
    path("quality/measure/", views.measure, name="measure"),
]

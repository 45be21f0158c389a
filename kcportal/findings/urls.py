from django.urls import path

from kcportal.findings import views

app_name = "findings"
urlpatterns = [
    path("attention/", views.findings, name="list"),
    path("attention/summary/", views.summary, name="summary"),
    path("attention/dismiss/", views.dismiss, name="dismiss"),
    path("activities/<int:pk>/elsewhere/", views.gap, name="gap"),
]

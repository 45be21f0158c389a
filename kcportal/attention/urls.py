from django.urls import path

from kcportal.attention import views

app_name = "attention"
urlpatterns = [
    path("attention/", views.findings, name="findings"),
    path("attention/summary/", views.summary, name="summary"),
    path("attention/dismiss/", views.dismiss, name="dismiss"),
    path("activities/<int:pk>/elsewhere/", views.gap, name="gap"),
]

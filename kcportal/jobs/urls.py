from django.urls import path

from kcportal.jobs import views

app_name = "jobs"
urlpatterns = [path("jobs/<int:pk>/", views.progress, name="progress")]

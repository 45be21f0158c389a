from django.urls import path

from kcportal.llm import views

app_name = "llm"
urlpatterns = [
    path("language-model/", views.switch, name="switch"),
    path("kcs/<slug:key>/suggestion/", views.suggestion, name="suggestion"),
]

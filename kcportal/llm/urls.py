from django.urls import path

from kcportal.llm import views

app_name = "llm"
urlpatterns = [
    path("language-model/", views.switch, name="switch"),
    path("language-model/test/", views.test, name="test"),
    path("language-model/second-opinion/", views.second_opinion, name="second-opinion"),
    path("kcs/<slug:key>/suggestion/", views.suggestion, name="suggestion"),
]

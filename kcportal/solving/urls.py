from django.urls import path

from kcportal.solving import views

app_name = "solving"
urlpatterns = [
    path("solutions/find/", views.find, name="find"),
]

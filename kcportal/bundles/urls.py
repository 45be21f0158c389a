from django.urls import path

from kcportal.bundles import views

app_name = "bundles"
urlpatterns = [path("bundles/", views.board, name="board")]

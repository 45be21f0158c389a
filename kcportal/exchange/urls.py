from django.urls import path

from kcportal.exchange import views

app_name = "exchange"
urlpatterns = [path("import/", views.upload, name="upload"), path("copy/", views.copy, name="copy")]

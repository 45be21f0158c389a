from django.urls import include, path

from kcportal.sso import views

own = [
    path("sso/start/", views.start, name="start"),
    path("sso/unlink/", views.unlink, name="unlink"),
]
urlpatterns = [
    path("", include((own, "sso"))),
    # allauth looks it up by this name.
    path("sso/<slug:provider_id>/callback/", views.callback, name="openid_connect_callback"),
]

from django.urls import path

from kcportal.publishing import views

app_name = "publishing"
urlpatterns = [
    path("s/<slug:secret>/", views.page, name="page"),
    path("courses/<slug:slug>/publish/", views.publications, name="publications"),
    path("courses/<slug:slug>/publish/preview/", views.preview, name="preview"),
    path("courses/<slug:slug>/publish/held/", views.held, name="held"),
    path("courses/<slug:slug>/publish/spoilers/", views.leaks, name="leaks"),
    path("courses/<slug:slug>/publish/<int:pk>/", views.change, name="change"),
]

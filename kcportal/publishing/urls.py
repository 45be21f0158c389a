from django.urls import path

from kcportal.publishing.views import staff, students

app_name = "publishing"
urlpatterns = [
    path("s/<slug:secret>/", students.page, name="page"),
    path("hint/<slug:secret>/<int:pk>/", students.attempt, name="attempt"),
    path("courses/<slug:slug>/publish/token/", staff.hint_token, name="hint-token"),
    path("courses/<slug:slug>/publish/", staff.publications, name="publications"),
    path("courses/<slug:slug>/publish/preview/", staff.preview, name="preview"),
    path("courses/<slug:slug>/publish/missing/", staff.shortfalls, name="shortfalls"),
    path("courses/<slug:slug>/publish/held/", staff.held, name="held"),
    path("courses/<slug:slug>/publish/spoilers/", staff.leaks, name="leaks"),
    path("courses/<slug:slug>/publish/<int:pk>/", staff.change, name="change"),
]

from django.urls import path

from kcportal.preparing import views

app_name = "preparing"
urlpatterns = [
    path("prepare/", views.prepare, name="prepare"),
    path("prepare/<int:pk>/", views.choose, name="choose"),
    path("prepare/undo/<int:pk>/", views.undo, name="undo"),
]

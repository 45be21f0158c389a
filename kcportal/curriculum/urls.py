from django.urls import path

from kcportal.curriculum import views

app_name = "curriculum"
urlpatterns = [
    path("map/", views.map_page, name="map"),
    path("map/picture/", views.picture, name="picture"),
    path("map/draw/", views.redraw, name="redraw"),
]

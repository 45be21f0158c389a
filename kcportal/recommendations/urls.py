from django.urls import path

from kcportal.recommendations import views

app_name = "recommendations"
urlpatterns = [
    path("activities/<int:pk>/", views.activity, name="activity"),
    path("activities/<int:pk>/compare/<int:other>/", views.comparison, name="compare"),
]

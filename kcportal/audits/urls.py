from django.urls import path

from kcportal.audits import views

app_name = "audits"
urlpatterns = [
    path("audit/", views.queue, name="queue"),
    path("audit/<int:pk>/", views.pair, name="pair"),
    path("audit/<int:pk>/better/", views.better, name="better"),
    path("audit/results/", views.results, name="results"),
]

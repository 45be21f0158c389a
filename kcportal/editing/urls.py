from django.urls import path

from kcportal.editing.views import activities, topics

app_name = "editing"
urlpatterns = [
    path("topics/", topics.topics, name="topics"),
    path("topics/order/", topics.reorder_topics, name="reorder-topics"),
    path("topics/<int:pk>/", topics.change_topic, name="change-topic"),
    path("activities/new/", activities.edit, name="add-activity"),
    path("activities/<int:pk>/edit/", activities.edit, name="edit-activity"),
    path("activities/<int:pk>/solve/", activities.add_solution, name="solve"),
    path("activities/new/preview/", activities.preview, name="preview-new"),
    path("activities/<int:pk>/preview/", activities.preview, name="preview"),
]

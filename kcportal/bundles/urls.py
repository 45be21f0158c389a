from django.urls import path

from kcportal.bundles.views import activities, edits, pages

app_name = "bundles"
urlpatterns = [
    path("activities/", activities.activity_list, name="activities"),
    path("bundles/", pages.board, name="board"),
    path("bundles/look/", pages.look, name="look"),
    path("bundles/why/", pages.why, name="why"),
    path("bundles/review/", pages.review, name="review"),
    path("bundles/order/", edits.reorder, name="reorder"),
    path("bundles/answer/", edits.answer, name="answer"),
    path("bundles/selection/", edits.with_selection, name="selection"),
    path("bundles/<int:pk>/", edits.change_bundle, name="change"),
]

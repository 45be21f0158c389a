from django.urls import path

from kcportal.learning.views import data_sets, mistakes, results

app_name = "learning"
urlpatterns = [
    path("students/", data_sets.data_sets, name="data-sets"),
    path("students/import/<int:pk>/", data_sets.preview, name="preview"),
    path("students/<int:pk>/", mistakes.reteach, name="reteach"),
    path("students/<int:pk>/handout/", mistakes.handout, name="handout"),
    path("students/<int:pk>/problems/", mistakes.problems, name="problems"),
    path("students/<int:pk>/problems/<int:number>/", mistakes.problem, name="problem"),
    path(
        "students/<int:pk>/problems/<int:number>/<slug:key>/",
        mistakes.change_group,
        name="change-group",
    ),
    path("students/<int:pk>/handout/choose/", mistakes.choose_for_handout, name="choose-lesson"),
    path("students/<int:pk>/study/", results.study, name="study"),
    path("students/<int:pk>/export/<slug:name>/", results.export, name="export"),
    path("students/<int:pk>/manage/", data_sets.manage, name="manage"),
    path("students/<int:pk>/analyse/", data_sets.analyse, name="analyse"),
    path("students/<int:pk>/delete/", data_sets.delete, name="delete"),
]

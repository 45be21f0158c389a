from django.urls import path

from kcportal.recommendations.views import examples, kcs, matches

app_name = "recommendations"
urlpatterns = [
    path("activities/<int:pk>/", matches.activity, name="activity"),
    path("activities/<int:pk>/compare/<int:other>/", matches.comparison, name="compare"),
    path("activities/<int:pk>/compare/<int:other>/rule/", matches.rule, name="rule"),
    path("activities/<int:pk>/mark/", examples.mark, name="mark"),
    path("activities/<int:pk>/take-off/", examples.take_off, name="take-off"),
    path("kcs/<slug:key>/judge/", examples.judge, name="judge-kc"),
    path("kcs/<slug:key>/delete/", examples.delete, name="delete-kc"),
    path("kcs/<slug:key>/name/", kcs.name, name="name-kc"),
    path("paste/", matches.paste, name="paste"),
    path("kcs/", kcs.index, name="kcs"),
    path("kcs/<slug:key>/", kcs.detail, name="kc"),
    path("kcs/<slug:key>/edit/", kcs.change_kc, name="change-kc"),
]

from django.urls import path

from kcportal.recommendations.views import matches, skills

app_name = "recommendations"
urlpatterns = [
    path("activities/<int:pk>/", matches.activity, name="activity"),
    path("activities/<int:pk>/compare/<int:other>/", matches.comparison, name="compare"),
    path("activities/<int:pk>/compare/<int:other>/rule/", matches.rule, name="rule"),
    path("paste/", matches.paste, name="paste"),
    path("kcs/", skills.skills, name="skills"),
    path("kcs/<slug:key>/", skills.skill, name="skill"),
    path("kcs/<slug:key>/edit/", skills.change_skill, name="change-skill"),
]

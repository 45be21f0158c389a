from django.urls import include, path

from kcportal.courses.views import courses, people, pictures

in_course = [
    path("", courses.home, name="home"),
    path("settings/", courses.settings, name="settings"),
    path("delete/", courses.delete, name="delete"),
    path("people/", people.people, name="people"),
    path("people/<int:pk>/", people.change_member, name="change-member"),
    path("invitations/<int:pk>/revoke/", people.revoke, name="revoke"),
]

app_name = "courses"
urlpatterns = [
    path("", courses.course_list, name="list"),
    path("join/<slug:secret>/", people.join, name="join"),
    path("s/pictures/<slug:digest>", pictures.picture, name="picture"),
    path("new-course/", courses.create, name="create"),
    path("courses/<slug:slug>/", include(in_course)),
]

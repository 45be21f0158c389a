from django.contrib.auth.decorators import login_not_required
from django.urls import path
from lti_tool.views import jwks

from kcportal.lms.views import instructors, launches, platforms, staff

app_name = "lms"
urlpatterns = [
    path("lti/keys/", login_not_required(jwks), name="keys"),
    path("lti/login/<uuid:registration>/", launches.login, name="login"),
    path("lti/launch/", launches.launch, name="launch"),
    path("lti/register/<slug:secret>/", platforms.register, name="register"),
    path("lti/resume/", instructors.resume, name="resume"),
    path("lti/choose/", instructors.choose, name="choose"),
    path("lti/pick/", instructors.pick, name="pick"),
    path("lti/enter/", staff.enter, name="enter"),
    path("lti/connect/", staff.connect, name="connect"),
    path("account/platforms/<int:pk>/unlink/", staff.unlink, name="unlink"),
    path("courses/<slug:slug>/connections/<int:pk>/", staff.disconnect, name="disconnect"),
    path("admin/platforms/", platforms.platforms, name="platforms"),
    path("admin/platforms/<int:pk>/", platforms.platform, name="platform"),
]

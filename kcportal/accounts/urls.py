from django.contrib.auth.views import LoginView, LogoutView, PasswordResetConfirmView
from django.urls import path

from kcportal.accounts import views
from kcportal.accounts.actions import ResetLinks
from kcportal.accounts.forms import ResetForm, SignInForm

sign_in = LoginView.as_view(template_name="accounts/sign_in.html", form_class=SignInForm)

reset = PasswordResetConfirmView.as_view(
    template_name="accounts/reset.html",
    form_class=ResetForm,
    token_generator=ResetLinks(),
    success_url="/",
    post_reset_login=True,
    post_reset_login_backend="django.contrib.auth.backends.ModelBackend",
)

app_name = "accounts"
urlpatterns = [
    path("sign-in/", sign_in, name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("reset/<uidb64>/<token>/", reset, name="reset"),
    path("account/", views.account, name="account"),
    path("account/tokens/", views.tokens, name="tokens"),
    path("account/tokens/<int:pk>/revoke/", views.revoke_token, name="revoke-token"),
    path("admin/accounts/", views.accounts, name="accounts"),
    path("admin/accounts/<int:pk>/", views.change_account, name="change-account"),
    path("admin/log/", views.rights_log, name="log"),
]

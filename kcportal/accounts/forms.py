from django import forms
from django.contrib.auth.forms import AuthenticationForm, SetPasswordForm, UserCreationForm

from kcportal.accounts.actions import RIGHTS, shut_out
from kcportal.accounts.models import User
from kcportal.common.edits import EditForm


class SignInForm(AuthenticationForm):
    def get_invalid_login_error(self) -> forms.ValidationError:
        """The error for a failed sign-in.

        Only someone who knows its password learns that an account is disabled.
        """
        disabled = User.objects.filter(username=self.cleaned_data["username"], is_active=False)
        if any(user.check_password(self.cleaned_data["password"]) for user in disabled):
            return forms.ValidationError("This account is disabled. An admin can enable it again.")
        return super().get_invalid_login_error()


class ResetForm(SetPasswordForm):  # type: ignore[type-arg]
    def save(self, commit: bool = True) -> User:
        user: User = super().save(commit)
        shut_out(user)
        return user


class SignUpForm(UserCreationForm[User]):
    class Meta:
        model = User
        fields = ["username"]


class RightsForm(EditForm, forms.ModelForm[User]):
    class Meta:
        model = User
        fields = list(RIGHTS)
        labels = RIGHTS
        help_texts = dict.fromkeys(RIGHTS, "")


class NewAccountForm(forms.ModelForm[User]):
    class Meta:
        model = User
        fields = ["username", "is_instructor"]

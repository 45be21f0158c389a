from django import forms
from django.contrib.auth.forms import UserCreationForm

from kcportal.accounts.models import User


class SignUpForm(UserCreationForm[User]):
    class Meta:
        model = User
        fields = ["username"]


class RightsForm(forms.ModelForm[User]):
    class Meta:
        model = User
        fields = ["is_instructor", "is_superuser", "is_active"]


class NewAccountForm(forms.ModelForm[User]):
    class Meta:
        model = User
        fields = ["username", "is_instructor"]

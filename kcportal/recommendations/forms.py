from django import forms


class MatchFilter(forms.Form):
    kind = forms.ChoiceField(
        label="Show",
        required=False,
        choices={
            "other": "The other kind",
            "example": "Examples",
            "challenge": "Challenges",
            "any": "Both kinds",
        },
    )

    def chosen(self) -> dict[str, str]:
        self.is_valid()
        return {name: value for name, value in self.cleaned_data.items() if value}

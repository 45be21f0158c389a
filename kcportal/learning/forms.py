from django import forms

DATE_ORDERS = {"day-first": "Day first", "month-first": "Month first"}


class ImportOptions(forms.Form):
    name = forms.CharField(
        label="Add them to the data set", max_length=200, help_text="A new name starts a new one."
    )
    dates = forms.ChoiceField(
        label="Dates such as 03/04/25",
        choices={"": "Recognise them", **DATE_ORDERS},
        required=False,
    )


class Filters(forms.Form):
    drop_short = forms.BooleanField(label="Leave out code of three lines or fewer", required=False)
    drop_sudden = forms.BooleanField(
        label="Leave out students who suddenly get everything right", required=False
    )

"""The form that adds and edits an activity, with its blanks and line notes."""

import json
from copy import copy
from dataclasses import replace
from typing import Any

from django import forms
from django.db import transaction

from kcportal.accounts.models import User
from kcportal.common.errors import Conflict, Refused
from kcportal.common.forms import NumbersField
from kcportal.common.text import storable
from kcportal.courses.actions import topics_named
from kcportal.courses.activities import carried_over
from kcportal.courses.forms import CodeField, language_field
from kcportal.courses.markings import Markings
from kcportal.courses.models import Activity, Topic
from kcportal.courses.programs import language_of
from kcportal.editing.actions import edit_activity
from kcportal.history.models import Change
from recommender.syntax.source import MAX_CHARACTERS, split_lines, unify_line_ends

_MERGED_FIELDS = ("title", "kind", "language", "statement", "code", "starter", "url", "topic_name")


class MarkingsForm(forms.Form):
    """The ticks and notes, together with the code that their line numbers count."""

    marked_code = CodeField(required=False, max_length=2 * MAX_CHARACTERS)
    blanks = NumbersField(required=False)
    in_doubt = forms.BooleanField(required=False)
    confirmed = forms.BooleanField(required=False)

    def markings(self, stored: Activity, edited: Activity) -> Markings:
        """The blanks and notes for the edited code.

        Until the instructor sets some, they are followed straight from the stored version, and not
        through every state that the code had while it was typed.
        """
        if self.are_those_of(stored, edited):
            return carried_over(stored, edited)
        return self._sent().followed_into(edited.code)

    def are_those_of(self, stored: Activity, edited: Activity) -> bool:
        """Whether the instructor has left them as the page showed them."""
        if "marked_code" not in self.data or not self.is_valid():
            return True
        shown = copy(edited)
        shown.code = self.cleaned_data["marked_code"]
        return self._sent() == _trimmed(carried_over(stored, shown))

    def _sent(self) -> Markings:
        data = self.cleaned_data
        lines = range(1, len(split_lines(data["marked_code"])) + 1)
        blanks = sorted(set(data["blanks"]).intersection(lines))
        notes = {str(line): self.data.get(f"note-{line}", "") for line in lines}
        in_doubt = data["in_doubt"] and not data["confirmed"]
        return _trimmed(Markings(data["marked_code"], blanks, notes, in_doubt))


class ActivityForm(forms.ModelForm[Activity]):
    topic_name = forms.CharField(
        label="Topic",
        max_length=200,
        required=False,
        widget=forms.TextInput({"list": "topics", "autocomplete": "off"}),
    )
    language = language_field()
    code = CodeField(required=False, help_text="A challenge may do without, until it is solved.")
    starter = CodeField(
        4,
        label="Starter code, for a challenge",
        required=False,
        max_length=MAX_CHARACTERS,
        help_text="Students get this in place of the program with its blanks.",
    )
    url = forms.URLField(label="Link to the live exercise", required=False, assume_scheme="https")
    based_on = forms.IntegerField(widget=forms.HiddenInput, min_value=1, max_value=2**31 - 1)
    seen = forms.JSONField(widget=forms.HiddenInput, required=False)  # the values at `based_on`
    topics_seen = forms.JSONField(widget=forms.HiddenInput, required=False)  # name -> number

    class Meta:
        model = Activity
        fields = ["title", "kind", "language", "statement", "code", "starter", "url"]
        widgets = {"statement": forms.Textarea({"rows": 3})}

    def __init__(self, data: Any, instance: Activity) -> None:
        self.stored = copy(instance)
        initial = {
            "topic_name": instance.topic or "",
            "seen": _values_of(instance) if instance.pk else None,
            "language": instance.language if instance.pk else "",
            "based_on": instance.revision,
            "topics_seen": dict(instance.course.topics.values_list("name", "pk")),
        }
        super().__init__(data, instance=instance, initial=initial)
        self._clashes: list[str] = []
        if data and instance.pk and data.get("based_on") != str(instance.revision):
            self._take_in_their_changes()

    def _take_in_their_changes(self) -> None:
        """A three-way merge with what a colleague has saved since the page was opened."""
        data: Any = self.data
        theirs = _values_of(self.stored)
        try:
            sent = json.loads(data["seen"])
            seen = {name: type(value)(sent[name]) for name, value in theirs.items()}
            old = Activity(**{name: seen[name] for name in seen if name != "topic_name"})
            kept_markings = MarkingsForm(data).are_those_of(old, self.stored)
        except (KeyError, TypeError, ValueError, AttributeError, RecursionError):
            return  # saving then finds the conflict
        for name in _MERGED_FIELDS:
            ours = unify_line_ends(data.get(name, ""))
            if ours.strip() == seen[name].strip():
                data[name] = theirs[name]
            elif theirs[name] not in (seen[name], ours):
                self._clashes.append(name.removesuffix("_name"))
        if kept_markings:
            data.pop("marked_code", None)
        elif Markings.of(old).followed_into(self.stored.code) != Markings.of(self.stored):
            self._clashes.append("blanks and line notes")
        data["based_on"] = self.stored.revision

    def rest_on_stored(self) -> None:
        """Base the form on the stored activity, so that saving again overrules a conflict."""
        data: Any = self.data
        for name in ("based_on", "seen", "topics_seen"):
            data[name] = self.fields[name].prepare_value(self.initial[name])

    def clean(self) -> None:
        data = self.cleaned_data
        if not data.get("language"):
            usual = self.instance.course.activities.order_by().values_list("language", flat=True)
            code = (data.get("code") or data.get("starter", ""))[:MAX_CHARACTERS]
            try:
                data["language"] = language_of(code, list(usual.distinct()))
            except Refused as error:
                self.add_error("code", str(error))
                data.pop("language", None)

    def markings(self) -> Markings:
        """The blanks and notes for the code in the form, even where other fields are not valid."""
        self.is_valid()
        return MarkingsForm(self.data).markings(self.stored, self.instance)

    @transaction.atomic
    def save_as(self, user: User) -> Change:
        if self.stored.is_deleted:
            raise Conflict(
                "Someone else has deleted this activity. Undo that under Overview, History, in "
                "another tab, and then save again."
            )
        if self._clashes:
            raise Conflict(
                f"Someone else has also changed its {', '.join(self._clashes)}, so nothing was "
                "saved. Their version is at the end of the page. Save again to keep yours."
            )
        self.instance.topic = self._topic()
        self.instance.revision = self.cleaned_data["based_on"]
        return edit_activity(self.instance, user, self.markings())

    def _topic(self) -> Topic | None:
        """The chosen topic.

        A name that the page offered means that topic, whatever it is called by now.
        """
        course = self.instance.course
        name = self.cleaned_data["topic_name"]
        seen = self.cleaned_data["topics_seen"]
        course.lock()
        if not (isinstance(seen, dict) and name in seen):
            return topics_named(course, [name]).get(name)
        for topic in course.topics.all():
            if topic.pk == seen[name]:
                return topic
        raise Conflict(f"The topic “{name}” was deleted meanwhile. Save again to add it anew.")


def _values_of(activity: Activity) -> dict[str, Any]:
    names = (*ActivityForm.Meta.fields, "blanks", "notes", "blanks_in_doubt")
    values = {name: getattr(activity, name) for name in names}
    return values | {"topic_name": str(activity.topic or "")}


def _trimmed(markings: Markings) -> Markings:
    notes = {line: unify_line_ends(storable(note)).strip() for line, note in markings.notes.items()}
    return replace(markings, notes={line: note for line, note in notes.items() if note})

"""What people say of pairs of activities: verdicts, pins, blocks and choices of help."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from django.db import models
from django.db.models.fields.json import KT

from kcportal.accounts.models import User
from kcportal.courses.models import Activity, Course, Kind, PairManager


class Rating(models.TextChoices):
    GOOD = "good", "Good"
    PARTLY = "partly", "Partly"
    WRONG = "wrong", "Wrong"


class Source(models.TextChoices):
    """How a pair came to be judged. Only a random draw says anything about precision."""

    DOUBTFUL = "doubtful", "Most doubtful first"
    RANDOM = "random", "Random sample"
    RANDOM_IN_TOPIC = "random-in-topic", "Random sample of a topic"
    CHOSEN = "chosen", "Chosen by the judge"


BOTH_PRESENT = models.Q(activity__is_deleted=False, recommended__is_deleted=False)


class Pair(models.Model):
    activity = models.ForeignKey(Activity, models.CASCADE, related_name="+")
    recommended = models.ForeignKey(Activity, models.CASCADE, related_name="+")
    source = models.CharField(max_length=20, choices=Source)

    class Meta:
        abstract = True

    @property
    def pair(self) -> frozenset[int]:
        return frozenset((self.activity_id, self.recommended_id))


class BriefVerdict(NamedTuple):
    """The fields of a verdict that the figures of a whole course need."""

    pk: int
    activity_id: int
    recommended_id: int
    judge_id: int
    source: str
    rating: str
    misleading: bool
    note: str
    leading_kc: str | None


class VerdictQuerySet(models.QuerySet["Verdict"]):
    def fresh(self) -> VerdictQuerySet:
        return self.filter(
            activity_code=models.F("activity__code"), recommended_code=models.F("recommended__code")
        )

    def about(self, pks: Collection[int]) -> VerdictQuerySet:
        """Return the verdicts that judge one of these activities, or name it as a better match."""
        judged = models.Q(activity__in=pks) | models.Q(recommended__in=pks)
        return self.filter(judged | models.Q(better__in=pks))

    def by_pair(self) -> dict[frozenset[int], list[BriefVerdict]]:
        """The verdicts on each pair, the earliest first."""
        rows = self.annotate(leading_kc=KT("kcs__0")).values_list(*BriefVerdict._fields)
        found = defaultdict(list)
        for verdict in map(BriefVerdict._make, rows):
            found[frozenset((verdict.activity_id, verdict.recommended_id))].append(verdict)
        return found


class VerdictManager(models.Manager["Verdict"]):
    """Verdicts on a deleted activity are out of sight until it is brought back."""

    def get_queryset(self) -> VerdictQuerySet:
        return VerdictQuerySet(self.model).filter(BOTH_PRESENT)

    def fresh(self) -> VerdictQuerySet:
        return self.get_queryset().fresh()


class Verdict(Pair):
    course = models.ForeignKey(Course, models.CASCADE, related_name="verdicts")
    judge = models.ForeignKey(User, models.PROTECT, related_name="verdicts")
    rating = models.CharField(max_length=10, choices=Rating)
    misleading = models.BooleanField("the explanation misleads", default=False)
    note = models.TextField(blank=True, max_length=2000)
    better = models.ForeignKey(Activity, models.SET_NULL, null=True, blank=True, related_name="+")
    given_at = models.DateTimeField(auto_now=True)

    # What was judged, copied, so that no later edit or pruning can change its meaning.
    model_version = models.PositiveIntegerField()
    activity_code = models.TextField()
    recommended_code = models.TextField()
    score = models.FloatField()
    kcs = models.JSONField(default=list)  # the keys of those that had rails, largest first

    objects = VerdictManager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.get_rating_display()}, says {self.judge}"

    @property
    def better_match(self) -> Activity | None:
        return self.better if self.better and not self.better.is_deleted else None

    @property
    def is_stale(self) -> bool:
        judged = self.activity_code, self.recommended_code
        return judged != (self.activity.code, self.recommended.code)


class Ruling(models.TextChoices):
    PIN = "pin", "Pinned"
    BLOCK = "block", "Blocked"


class Decision(models.Model):
    """A person's word on a pair, in both directions. It overrules every model."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="decisions")
    first = models.ForeignKey(Activity, models.CASCADE, related_name="+")
    second = models.ForeignKey(Activity, models.CASCADE, related_name="+")
    ruling = models.CharField(max_length=5, choices=Ruling)
    made_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    made_at = models.DateTimeField(auto_now=True)

    objects = PairManager()

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(fields=["first", "second"], name="one_decision"),
            models.CheckConstraint(
                condition=models.Q(first__lt=models.F("second")), name="ordered_decision"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.get_ruling_display()} by {self.made_by or 'an instructor'}"


class ChoiceManager(models.Manager["Choice"]):
    """A choice is out of sight while either activity is deleted, or is of the other kind."""

    def get_queryset(self) -> models.QuerySet[Choice]:
        has_its_example = models.Q(example__is_deleted=False, example__kind=Kind.EXAMPLE)
        choices = super().get_queryset().filter(models.Q(example=None) | has_its_example)
        return choices.filter(challenge__is_deleted=False, challenge__kind=Kind.CHALLENGE)

    def final(self) -> models.QuerySet[Choice]:
        return self.filter(is_suggestion=False)


class Choice(models.Model):
    """The example that students get as help with a challenge. Without one, none fits."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="choices")
    challenge = models.ForeignKey(Activity, models.CASCADE, related_name="+")
    example = models.ForeignKey(Activity, models.CASCADE, null=True, related_name="+")
    idea = models.CharField(max_length=40, blank=True)  # the key of the KC that the help names
    # The ids of the examples that were offered before it. They stay true in a copy of the course.
    passed_over = models.JSONField(default=list)
    made_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    is_suggestion = models.BooleanField(default=False)  # a TA's, which students do not get
    # How many students had said that it did not help when it was last chosen.
    complaints_seen = models.PositiveIntegerField(default=0)

    objects = ChoiceManager()
    with_hidden = models.Manager["Choice"]()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["challenge"], condition=models.Q(is_suggestion=False), name="one_choice"
            )
        ]

    def __str__(self) -> str:
        return f"{self.example or 'None'} for {self.challenge}"


class SecondOpinion(models.Model):
    """A language model's choice among a challenge's first matches. Any person overrules it."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="second_opinions")
    challenge = models.OneToOneField(Activity, models.CASCADE, related_name="+")
    example = models.ForeignKey(Activity, models.CASCADE, related_name="+")
    reason = models.CharField(max_length=300)
    # An edit of either makes it void.
    challenge_revision = models.PositiveIntegerField()
    example_revision = models.PositiveIntegerField()

    def __str__(self) -> str:
        return self.reason

    @classmethod
    def current_in(cls, course: Course) -> models.QuerySet[SecondOpinion]:
        return course.second_opinions.filter(
            challenge_revision=models.F("challenge__revision"),
            example_revision=models.F("example__revision"),
        )

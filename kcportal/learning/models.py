import secrets

from django.db import models
from django.db.models import OuterRef, Subquery
from django.dispatch import receiver
from django.urls import reverse

from kcportal.courses.models import Activity, Course
from kcportal.courses.signals import activities_changed, course_deleted
from recommender.learning.log import FEWEST_STUDENTS


def new_key() -> str:
    return secrets.token_hex(32)


class PseudonymKey(models.Model):
    """The key for pseudonyms. It is a row, so that a backup carries it to later imports."""

    course = models.OneToOneField(Course, models.CASCADE, related_name="pseudonym_key")
    secret = models.CharField(max_length=64, default=new_key)

    def __str__(self) -> str:
        return f"pseudonym key of {self.course}"


class DataSet(models.Model):
    course = models.ForeignKey(Course, models.CASCADE, related_name="data_sets")
    name = models.CharField(max_length=200)
    is_simulated = models.BooleanField(default=False)
    order_is_assumed = models.BooleanField(default=False)
    expert_tags = models.JSONField(default=dict)  # a problem's key -> the names of its KCs
    not_in_handout = models.JSONField(default=list)  # the names of lessons
    changed_at = models.DateTimeField(auto_now=True)
    mistakes_basis = models.CharField(max_length=64, default="")  # see `jobs.derived`

    class Meta:
        ordering = ["is_simulated", "-pk"]
        constraints = [models.UniqueConstraint(fields=["course", "name"], name="unique_data_set")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("learning:reteach", args=[self.course.slug, self.pk])


class Problem(models.Model):
    data_set = models.ForeignKey(DataSet, models.CASCADE, related_name="problems")
    key = models.CharField(max_length=300)
    activity = models.ForeignKey(Activity, models.SET_NULL, null=True, related_name="+")
    is_linked_by_hand = models.BooleanField(default=False)
    # Derived with the mistakes:
    language = models.CharField(max_length=20, default="python")
    outcomes = models.JSONField(default=dict)  # how many students tried, passed and gave up
    basis = models.CharField(max_length=64, default="")  # of its mistakes; see `jobs.derived`
    ways = models.JSONField(default=list)  # of solving it: its KCs, its students, an attempt

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["data_set", "key"], name="unique_problem")]

    def __str__(self) -> str:
        if self.linked:
            return self.linked.title
        return f"Problem {self.key}" if self.key.isdecimal() else self.key

    @property
    def saved_attempts(self) -> models.QuerySet["Attempt"]:
        """The problem's attempts, without those that an import is still staging."""
        return self.attempts.filter(data_set=self.data_set_id)

    @property
    def has_figures(self) -> bool:
        return bool(self.outcomes.get("tried", 0) >= FEWEST_STUDENTS)

    @property
    def linked(self) -> Activity | None:
        return self.activity if self.activity and not self.activity.is_deleted else None

    @property
    def linked_key(self) -> str:
        return self.linked.key if self.linked else ""


class Attempt(models.Model):
    data_set = models.ForeignKey(DataSet, models.CASCADE, related_name="attempts")
    problem = models.ForeignKey(Problem, models.CASCADE, related_name="attempts")
    student = models.CharField(max_length=20)  # a keyed pseudonym
    made_at = models.DateTimeField(null=True)
    part = models.PositiveIntegerField(default=0)  # of the log; each counts its order anew
    order = models.FloatField()  # decides where the time does not
    is_correct = models.BooleanField()
    code = models.TextField(blank=True)
    fingerprint = models.CharField(max_length=32)  # of the row, so that it is imported only once

    class Meta:
        ordering = ["student", models.F("made_at").asc(nulls_last=True), "part", "order", "pk"]
        constraints = [
            models.UniqueConstraint(fields=["data_set", "fingerprint"], name="unique_attempt")
        ]

    def __str__(self) -> str:
        return f"attempt at {self.problem}"


class Mistake(models.Model):
    """What was found to be wrong with one failed attempt."""

    attempt = models.OneToOneField(Attempt, models.CASCADE, related_name="mistake")
    kind = models.CharField(max_length=40)  # its key in `recommender.mistakes`
    kc = models.CharField(max_length=40, blank=True)
    suspects = models.JSONField()  # lines, the likeliest first
    change = models.CharField(max_length=100, blank=True)
    repair = models.ForeignKey(Attempt, models.SET_NULL, null=True, related_name="+")
    repair_lines = models.JSONField()
    is_overcome = models.BooleanField()  # its student passed later, or ended on another mistake

    def __str__(self) -> str:
        return f"mistake in {self.attempt}"


class GroupEdit(models.Model):
    """What an instructor says of one group of a problem's mistakes."""

    problem = models.ForeignKey(Problem, models.CASCADE, related_name="group_edits")
    key = models.CharField(max_length=61)  # the kind of its mistakes
    name = models.CharField(max_length=200, blank=True)
    merged_into = models.CharField(max_length=61, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["problem", "key"], name="one_group_edit")]

    def __str__(self) -> str:
        return f"edit of {self.key}"


class Sighting(models.Model):
    """How often a week's attempts at a challenge got one hint. The attempts are not stored."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="sightings")
    challenge = models.ForeignKey(Activity, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=40)
    week = models.DateField()  # its Monday
    count = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["challenge", "kind", "week"], name="one_sighting")
        ]

    def __str__(self) -> str:
        return f"{self.kind} in {self.challenge}"


class Analysis(models.Model):
    data_set = models.OneToOneField(DataSet, models.CASCADE, related_name="analysis")
    basis = models.CharField(max_length=64, default="")  # see `jobs.derived`
    report = models.JSONField()  # a `reports.Report`
    values = models.JSONField()  # a first attempt's number -> its value for each candidate KC

    class Meta:
        verbose_name_plural = "analyses"

    def __str__(self) -> str:
        return f"analysis of {self.data_set}"


@receiver(activities_changed)
def link_new_activities(course: Course, **_: object) -> None:
    """Link problems by id, for a course that is imported after its submissions."""
    namesakes = course.activities.filter(key=OuterRef("key")).values("pk")
    loose = Problem.objects.filter(data_set__course=course, activity=None, is_linked_by_hand=False)
    loose.update(activity=Subquery(namesakes))


@receiver(course_deleted)
def count_attempts(course: Course, **_: object) -> int:
    return Attempt.objects.filter(data_set__course=course).count()

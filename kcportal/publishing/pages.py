"""One page of a publication as students get it. No `Activity` gets past this module."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from kcportal.bundles.lessons import Unit
from kcportal.courses.for_students import StudentActivity, without_solution
from kcportal.courses.models import Activity, Kind
from kcportal.publishing import feedback
from kcportal.publishing.contents import Contents, members_of, sections_of
from kcportal.publishing.headings import heading_of, says_more, without_its_number
from kcportal.publishing.help import Screen
from kcportal.publishing.models import Publication
from kcportal.recommendations.catalogue import Catalogue, catalogue_of
from kcportal.recommendations.comparison import LETTERS, compare_each, kc_rails, legend_of
from kcportal.recommendations.models import Choice
from kcportal.recommendations.versions import NoModel
from recommender.explanation import Rail

_SHARE_OF_A_FRAGMENT = 0.5  # of the lines of the listing that it changes


@dataclass
class Shown:
    """An activity on a page, or an example that is given as help."""

    activity: StudentActivity
    heading: str
    legend: list[tuple[str, str]] = field(default_factory=list)  # a letter, and its KC's name
    rails: list[tuple[str, Rail]] = field(default_factory=list)
    idea: str = ""
    heart: range | None = None  # what stays open of a long program
    whole: StudentActivity | None = None  # the listing of its series that it is a change to
    help: "Help | None" = None

    @property
    def lines(self) -> list[int]:
        return sorted(self.rails[0][1]) if self.rails else []

    @property
    def marked_lines(self) -> str:
        """The first rail in words, for whoever cannot see it."""
        lines = self.lines
        starts = (line for line in lines if line - 1 not in lines)
        ends = (line for line in lines if line + 1 not in lines)
        spans = (f"{a}–{b}" if a < b else str(a) for a, b in zip(starts, ends, strict=True))
        return f"{'lines' if lines[1:] else 'line'} {', '.join(spans)}"


@dataclass(frozen=True)
class Help:
    examples: list[Shown]
    is_chosen: bool
    ticket: str  # with which a student's answer is counted


@dataclass(frozen=True)
class Group:
    """A bundle under its name, or an activity by itself."""

    name: str
    members: list[Shown]


@dataclass(frozen=True)
class Section:
    heading: str
    anchor: int
    groups: list[Group]


class Page:
    """A page for students. Without a model, it has no rails and only chosen help."""

    def __init__(self, publication: Publication, contents: Contents, units: Sequence[Unit]) -> None:
        self._course = course = publication.course
        self._only_chosen_help = partial(contents.gives_only_chosen_help, publication)
        self._lessons = contents.lessons
        self._published = contents.published(publication)
        self._catalogue: Catalogue | None = None
        with suppress(NoModel):
            self._catalogue = catalogue_of(course)
        self._activities = course.activities.in_bulk(members_of(units))
        self._let_out = self._lessons.for_students(self._activities.values())
        choices = course.choices.final().filter(challenge__in=self._let_out)
        self._choices = {each.challenge_id: each for each in choices.select_related("example")}
        self._bundles = course.bundles.in_bulk([unit.bundle for unit in units if unit.bundle])
        self._above = set[int]()
        self.sections = [each for each in map(self._section, sections_of(units)) if each.groups]

    def _section(self, units: list[Unit]) -> Section:
        groups = [group for group in map(self._group, units) if group.members]
        return Section(units[0].section, units[0].members[0], groups)

    def _group(self, unit: Unit) -> Group:
        members = [self._activities[pk] for pk in unit.members if pk in self._let_out]
        # What holds a bundle together is marked. An example by itself has its own text for that.
        kcs = legend_of(self._catalogue, members) if self._catalogue and unit.bundle else {}
        name = str(self._bundles.get(unit.bundle or 0, ""))
        name = name if says_more(name, unit.section) else ""
        return Group(name, [self._member(member, unit, kcs) for member in members])

    def _member(self, activity: Activity, unit: Unit, kcs: dict[str, str]) -> Shown:
        shown = without_its_number(self._let_out[activity.pk])
        member = Shown(shown, heading_of(shown, unit.section, self._lessons.number_of(shown.pk)))
        if activity.kind == Kind.CHALLENGE:
            member.help = self._help_with(activity, unit)
            return member
        whole = self._whole_of(activity)
        member.whole = whole if whole and whole.pk not in self._above else None
        self._above.add(activity.pk)
        if self._catalogue and kcs:
            rails = zip(kcs.values(), kc_rails(self._catalogue, activity, kcs), strict=True)
            found = ((name, rail) for name, rail in rails if rail)
            for letter, (name, rail) in zip(LETTERS, found, strict=False):
                member.legend.append((letter, name))
                member.rails.append((letter, rail))
        return member

    def _help_with(self, challenge: Activity, unit: Unit) -> Help:
        screen = Screen(self._lessons, challenge)
        choice = self._choices.get(challenge.pk)
        if choice and self._can_be_given(choice, screen):
            chosen = [choice.example] if choice.example else []
            hints = self._hints(challenge, chosen, screen, choice.idea)
            return Help(hints, True, feedback.ticket_for(challenge.pk, choice.example_id))
        suggested = []
        if self._catalogue and not self._only_chosen_help(unit):
            pks = [each.entry.pk for each in screen.suggestions(self._catalogue, self._published)]
            examples = self._course.activities.in_bulk(pks)
            suggested = [examples[pk] for pk in pks if pk in examples]
        hints = self._hints(challenge, suggested, screen)
        return Help(hints, False, feedback.ticket_for(challenge.pk, None))

    def _can_be_given(self, choice: Choice, screen: Screen) -> bool:
        example = choice.example
        return not example or (example.pk in self._published and not screen.obstacle_to(example))

    def _hints(
        self, challenge: Activity, examples: list[Activity], screen: Screen, idea: str = ""
    ) -> list[Shown]:
        hints = []
        for example in examples:
            whole = self._whole_of(example, screen)
            hints.append(Shown(without_solution(example), example.title, whole=whole))
        if self._catalogue and examples:
            comparisons = compare_each(self._catalogue, challenge, examples, idea)
            for hint, comparison in zip(hints, comparisons, strict=True):
                lead = next(iter(comparison.leading), None)
                if lead and lead.right:
                    hint.idea = comparison.idea
                    hint.heart = comparison.right_side.heart
                    hint.legend.append((lead.letter, lead.name))
                    hint.rails.append((lead.letter, lead.right))
        return hints

    def _whole_of(self, step: Activity, screen: Screen | None = None) -> StudentActivity | None:
        """The listing that a few lines are a change to, if students may have it here."""
        if not (step.series and step.place):
            return None
        earlier = self._course.activities.filter(
            series=step.series, kind=Kind.EXAMPLE, topic=step.topic_id, place__lt=step.place
        )
        listing = earlier.order_by("place").last()
        if not listing or listing.pk not in self._published:
            return None
        if _length_of(step) > _SHARE_OF_A_FRAGMENT * _length_of(listing):
            return None
        if screen and screen.obstacle_to(listing):
            return None
        return self._lessons.for_students([listing]).get(listing.pk)


def _length_of(example: Activity) -> int:
    return example.code.strip().count("\n") + 1

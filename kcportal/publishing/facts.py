"""A link follows its bundle into a merge, and comes back with its bundle or topic by an undo."""

from collections.abc import Collection

from django.dispatch import receiver

from kcportal.bundles.facts import bundles_may_go, bundles_merging
from kcportal.bundles.models import Bundle
from kcportal.common.text import counted
from kcportal.courses.models import Course
from kcportal.history.deletion import topics_leaving
from kcportal.history.recording import Fact, Step, Values
from kcportal.publishing.models import Publication


class Link(Fact):
    name = "link"
    is_about_activities = False

    def read(self, course: Course, subjects: Collection[str]) -> Values:
        links = Publication.with_withdrawn.filter(course=course, pk__in=subjects)
        return {str(link.pk): _fields_of(link) for link in links}

    def write(self, step: Step, values: Values) -> None:
        """Bring links back, or point them elsewhere. One goes only when its subject does."""
        course = step.course
        for pk, link in values.items():
            if not link:
                continue
            has_topic = course.topics.filter(pk=link["topic_id"]).exists()
            if has_topic or course.bundles.filter(pk=link["bundle_id"]).exists():
                Publication.with_withdrawn.update_or_create(link, course=course, pk=pk)

    def warning(self, before: Values, after: Values) -> str:
        were_open = [pk for pk, link in before.items() if link and not link["is_withdrawn"]]
        if dead := sum(not after[pk] for pk in were_open):
            return (
                f"This ended {counted(dead, 'link')} for students, in learning platforms too. "
                "Undo brings back the same link."
            )
        if were_open:
            return (
                f"This changed which bundle students get through {counted(len(were_open), 'link')}."
            )
        return ""


def _fields_of(link: Publication) -> dict[str, object]:
    """Return what history stores of a publication, leaving out terms that are not set."""
    fields = {n: getattr(link, n) for n in ("topic_id", "bundle_id", "secret", "is_withdrawn")}
    if link.opens_at:
        fields["opens_at"] = link.opens_at.isoformat()
    switches = ("only_chosen_help", "helps_with_attempts")
    return fields | {name: True for name in switches if getattr(link, name)}


@receiver(bundles_may_go)
def watch_links_to_bundles(step: Step, pks: Collection[int], **_: object) -> None:
    step.watch(
        "link", Publication.with_withdrawn.filter(bundle__in=pks).values_list("pk", flat=True)
    )


@receiver(topics_leaving)
def watch_links_to_topics(step: Step, pks: Collection[int], **_: object) -> None:
    step.watch(
        "link", Publication.with_withdrawn.filter(topic__in=pks).values_list("pk", flat=True)
    )


@receiver(bundles_merging)
def hand_over_links(pks: Collection[int], heir: Bundle, **_: object) -> None:
    Publication.with_withdrawn.filter(bundle__in=pks).update(bundle=heir)

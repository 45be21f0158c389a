"""Which bundles and activities a publication holds."""

from kcportal.bundles.board import Item, items_of
from kcportal.bundles.models import members_by_bundle
from kcportal.courses.models import Course
from kcportal.publishing.models import Publication
from kcportal.publishing.withheld import held


class Contents:
    """A course as it is now. As on the board, a bundle is in the topic of its first member."""

    def __init__(self, course: Course) -> None:
        self.course = course
        self.members = members_by_bundle(course)
        self._held = set(held(course).values_list("pk", flat=True))
        self._items = items_of(course, self.members, None)

    def of(self, publication: Publication) -> list[Item]:
        if bundle := publication.bundle_id:
            return [item for item in self._items if item.is_bundle and item.pk == bundle]
        if topic := publication.topic_id:
            return [item for item in self._items if item.topic and item.topic.pk == topic]
        return self._items

    def activities_in(self, item: Item) -> list[int]:
        return self.members[item.pk] if item.is_bundle else [item.pk]

    def published(self, *previewed: Publication) -> set[int]:
        """The activities that any of the course's links opens, or that a previewed one would."""
        publications = [*self.course.publications.all(), *previewed]
        topics = {each.topic_id for each in publications if not each.bundle_id}
        bundles = {each.bundle_id for each in publications}
        return {
            pk
            for item in self._items
            if None in topics
            or (item.topic and item.topic.pk in topics)
            or (item.is_bundle and item.pk in bundles)
            for pk in self.activities_in(item)
        } - self._held

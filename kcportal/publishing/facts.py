"""A bundle that comes back by an undo has its link again."""

from collections.abc import Collection

from django.dispatch import receiver

from kcportal.bundles.facts import bundles_may_go
from kcportal.courses.models import Course
from kcportal.history.recording import Fact, Step, Values


class Published(Fact):
    name = "published"
    is_about_activities = False

    def read(self, course: Course, subjects: Collection[str]) -> Values:
        publications = course.publications.filter(bundle__in=[int(pk) for pk in subjects])
        return {str(each.bundle_id): [each.pk, each.secret] for each in publications}

    def write(self, step: Step, values: Values) -> None:
        for bundle in step.course.bundles.filter(pk__in=values, publication=None):
            if values[str(bundle.pk)]:
                pk, secret = values[str(bundle.pk)]
                step.course.publications.create(pk=pk, bundle=bundle, secret=secret)


@receiver(bundles_may_go)
def watch_publications(step: Step, pks: Collection[int], **_: object) -> None:
    step.watch("published", pks)

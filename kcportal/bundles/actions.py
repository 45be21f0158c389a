from collections.abc import Mapping

from django.db import transaction

from kcportal.bundles.models import Placement
from kcportal.courses.models import Course


@transaction.atomic
def place_by_name(course: Course, names: Mapping[int, str]) -> None:
    """Put each activity in the bundle of that name, which is created if need be."""
    course.lock()
    bundles = {bundle.name.casefold(): bundle for bundle in course.bundles.all()}
    for position, (activity, name) in enumerate(names.items()):
        if name.casefold() not in bundles:
            bundles[name.casefold()] = course.bundles.create(name=name, position=len(bundles))
        place = {"bundle": bundles[name.casefold()], "position": position}
        Placement.objects.update_or_create(place, activity_id=activity)

"""Examples that came in before imports could hold anything, and that their files no longer give.

The readers have since found such a listing to be a solution, a test or a tool.
"""

from collections.abc import Iterator, Sequence

from kcportal.courses.holds import Hold
from kcportal.courses.models import Course, Kind
from kcportal.exchange.formats.items import KeyFrom
from kcportal.exchange.matching import match
from kcportal.exchange.records import Record
from kcportal.uploads.files import File


def leftovers(course: Course, records: Sequence[Record], files: Sequence[File]) -> Iterator[Record]:
    """A record for each, which holds it back and changes nothing else."""
    imported = course.activities.filter(kind=Kind.EXAMPLE, origin__isnull=False)
    if not (unchecked := imported.exclude(origin__digests__has_key="hold")).exists():
        return
    paths = {"/".join(file.path.parts[at:]) for file in files for at in (0, 1)}
    activities = list(course.activities.select_related("origin", "topic"))
    matched = {each.activity.pk for each in match(records, activities) if each.activity}
    for activity in unchecked.select_related("origin"):
        if activity.pk not in matched and activity.key.partition("#")[0] in paths:
            values = {"code": activity.code, "language": activity.language, "hold": Hold.LEFT_OVER}
            key, file = activity.key, activity.origin.file
            yield Record(key, file, key, values, activity.error_line, [], KeyFrom.ID)

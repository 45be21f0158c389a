from django.db.models import Count, Sum

from kcportal.courses.models import Course


def course_state(course: Course) -> object:
    """A value that is quick to read, and differs after any edit or step of curation."""
    activities = course.activities.aggregate(Count("pk"), Sum("revision"))
    return activities, course.changes.values_list("pk", flat=True).first()

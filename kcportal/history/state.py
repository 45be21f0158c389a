from django.db.models import Count, Sum

from kcportal.courses.models import Course


def course_state(course: Course) -> object:
    """A value that differs after any edit of an activity and any step of curation, and is quick to
    read.
    """
    activities = course.activities.aggregate(Count("pk"), Sum("revision"))
    return activities, course.changes.values_list("pk", flat=True).first()

from kcportal.courses.models import Course


def dismiss(course: Course, key: str) -> None:
    course.dismissals.get_or_create(key=key)


def restore(course: Course, key: str) -> None:
    course.dismissals.filter(key=key).delete()

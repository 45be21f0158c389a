"""What each role may do in a course. Whatever is not granted here is denied."""

from enum import Enum

from kcportal.courses.models import Role


class Permission(Enum):
    """Each value ends the sentence "You may not ..."."""

    READ_ACTIVITIES = "read this course's activities"
    READ_CURATION = "see this course's bundles, map and jobs"
    AUDIT = "audit this course"
    READ_VERDICTS = "read other people's verdicts"
    EDIT_ACTIVITIES = "change this course's activities and topics"
    CURATE = "change this course's bundles, KCs, pins and blocks"
    TRAIN = "start or stop this course's jobs"
    EXPORT = "export this course"
    PUBLISH = "publish for this course's students"
    USE_SUBMISSIONS = "see or change students' submissions"
    MANAGE = "manage this course and its people"


Permissions = frozenset[Permission]

BY_ROLE: dict[str, Permissions] = {
    Role.TA: frozenset({Permission.READ_ACTIVITIES, Permission.READ_CURATION, Permission.AUDIT}),
    Role.INSTRUCTOR: frozenset(Permission),
}
# For everyone who teaches on the portal, in a course that is shared as a library.
IN_A_LIBRARY: Permissions = frozenset({Permission.READ_ACTIVITIES})

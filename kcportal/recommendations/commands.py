from kcportal.courses.commands import CourseCommand
from kcportal.courses.models import Course
from kcportal.jobs.progress_bar import progress_bar
from kcportal.recommendations.versions import active_version, is_usable, model_unusable


class ModelCommand(CourseCommand):
    def course_with_model(self, name: str) -> Course:
        """The course of this name, with a usable model.

        An outdated or damaged model is rebuilt on the spot, since no worker may be running.
        """
        course = self.course(name)
        if (version := active_version(course)) and not is_usable(version):
            self.note(f"Model {version} is outdated or damaged, so a new one is trained first.")
            with progress_bar() as show:
                model_unusable.send(type(self), course=course, watch=show)
            course.refresh_from_db()
        return course

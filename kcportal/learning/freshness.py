"""Whether an analysis still fits its data set, the linked activities and the KC edits."""

from kcportal.jobs.derived import basis_of
from kcportal.learning.diagnosis import mistakes_basis
from kcportal.learning.models import DataSet
from kcportal.recommendations.kcs import KcBook
from recommender.extractor import code_version


def analysis_basis(data_set: DataSet) -> str:
    book = KcBook(data_set.course)
    links = data_set.problems.values_list("activity", "activity__revision", "activity__topic__name")
    return basis_of(
        code_version(
            "learning.contest",
            "learning.kc_finder",
            "learning.baselines",
            "learning.curves",
            "learning.q_matrices",
        ),
        mistakes_basis(data_set),
        list(links),
        sorted(book.merges.items()),
        sorted(book.ignored),
    )

"""What the portal and its people have found out about a course, as CSV."""

from collections.abc import Iterator

import numpy as np

from kcportal.bundles.models import bundle_by_bundle
from kcportal.common.tables import Table
from kcportal.courses.models import Course
from kcportal.recommendations.catalogue import complete_catalogue_of
from kcportal.recommendations.inventory import inventory
from kcportal.recommendations.ranking import DEFAULT_FILTERS, recommend_for_all
from kcportal.recommendations.standings import Standing

_MOST_COLUMNS = 200  # of KCs, in a sheet that people read
_WORDS: dict[Standing | None, str] = {
    Standing.SUGGESTED: "Chosen by a language model",
    Standing.GOOD: "Judged good",
    Standing.WRONG: "Judged wrong",
}


def recommendations(course: Course) -> Iterator[str]:
    catalogue = complete_catalogue_of(course)
    rows = (
        (
            each.key,
            rank,
            match.entry.key,
            round(match.score, 6),
            catalogue.decision_on(each.pk, match.entry.pk) or _WORDS.get(match.standing, ""),
        )
        for each, matches in recommend_for_all(catalogue, DEFAULT_FILTERS, top=5)
        for rank, match in enumerate(matches, 1)
    )
    return Table(["activity", "rank", "recommended", "score", "decision"], rows).lines()


def verdicts(course: Course) -> Iterator[str]:
    plain = ["rating", "misleading", "note", "source", "model_version", "score", "given_at"]
    rows = (
        (
            *(
                verdict.activity.key,
                verdict.recommended.key,
                verdict.judge.username,
                verdict.is_stale,
            ),
            *(getattr(verdict, name) for name in plain),
            verdict.better_match.key if verdict.better_match else "",
        )
        for verdict in course.verdicts.select_related(
            "activity", "recommended", "judge", "better"
        ).iterator(200)
    )
    return Table(["activity", "recommended", "judge", "stale", *plain, "better"], rows).lines()


def kc_matrix(course: Course) -> Iterator[str]:
    catalogue = complete_catalogue_of(course)
    kcs = inventory(catalogue)
    commonest = {kc.key for kc in sorted(kcs, key=lambda kc: -kc.count)[:_MOST_COLUMNS]}
    kcs = [kc for kc in kcs if kc.key in commonest]
    syllabus = catalogue.syllabus
    columns = np.array([syllabus.column_of[kc.key] for kc in kcs], int)

    def shares_in(row: int) -> list[float]:
        shares = syllabus.shares[row, columns] * syllabus.is_solved[row]
        return [round(share, 4) if share else 0 for share in shares.tolist()]

    rows = (
        (key, *shares_in(catalogue.row_of[pk]))
        for pk, key in bundle_by_bundle(course.activities.all()).values_list("pk", "key")
        if pk in catalogue.row_of
    )
    return Table(["activity", *(kc.name for kc in kcs)], rows).lines()

"""A discovered KC that a person has edited is never lost, whatever the next training finds."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from django.db import transaction

from kcportal.courses.models import Activity, Course
from kcportal.recommendations.kcs import KcBook
from kcportal.recommendations.versions import active_settings
from recommender.model import Document, Model

_LINES_OF_A_PLAN = 2


def keep_edited_kcs(
    course: Course, ancestor: Course, model: Model, documents: Mapping[Activity, Document]
) -> None:
    """Carry them over from the active model of `ancestor`, which is the course or its original."""
    book = KcBook(ancestor)
    edited = {
        *book.edits,
        *book.merges.values(),
        *ancestor.kc_examples.values_list("key", flat=True),
    }
    kept = {key: rule for key, rule in book.discovered.items() if key in edited}
    model.settings["discovered"] = model.discovered | kept
    for plan in active_settings(ancestor, "plans") or ():
        if plan["key"] in edited:
            _adopt(course, plan, documents)


@transaction.atomic
def _adopt(course: Course, plan: Mapping[str, Any], documents: Mapping[Activity, Document]) -> None:
    """Make an own KC of one that a stored model has as a set of patterns, from its best lines."""
    patterns = set(plan["patterns"])

    def lines_in(activity: Activity) -> dict[int, int]:
        table = documents[activity].features.patterns
        pairs = zip(table.ids.tolist(), table.lines.tolist(), strict=True)
        return {pattern: line for pattern, line in pairs if pattern in patterns}

    course.lock()
    edit, _ = course.kc_edits.get_or_create(key=plan["key"])
    edit.name = edit.name or plan["name"][:100]
    edit.save()
    best = max(documents, key=lambda activity: len(lines_in(activity)) if activity.code else 0)
    if lines := [
        line for line, _ in Counter(lines_in(best).values()).most_common(_LINES_OF_A_PLAN)
    ]:
        marked = {"lines": sorted(lines), "code": best.code}
        course.kc_examples.get_or_create(key=plan["key"], activity=best, defaults=marked)

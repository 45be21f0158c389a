"""Which activity a log's problem is. Only what is certain is linked, and the rest is suggested."""

from collections import defaultdict
from contextlib import suppress
from pathlib import PurePosixPath

from rapidfuzz import fuzz, process, utils

from kcportal.common.errors import Refused
from kcportal.common.sheets import words_of
from kcportal.courses.activities import fingerprint_of, snippet_of
from kcportal.courses.models import Kind
from kcportal.learning.models import DataSet, Problem
from kcportal.recommendations.catalogue import catalogue_of
from kcportal.recommendations.entries import Entry
from kcportal.recommendations.ranking import Filters, recommend
from recommender.spoilers import without_comments

_SUGGESTED = 3
_TITLE_ALIKE_FROM = 80  # percent


def link_what_is_certain(data_set: DataSet) -> None:
    """Link each loose problem that just one challenge has the id, title or solution of."""
    loose = data_set.problems.filter(activity=None, is_linked_by_hand=False)
    if not loose.exists():
        return
    challenges = data_set.course.activities.filter(kind=Kind.CHALLENGE)
    by_name = defaultdict(set)
    by_code = defaultdict(set)
    for pk, key, title, fingerprint in challenges.values_list("pk", "key", "title", "fingerprint"):
        # A book's id ends in the exercise's own name, and a file's in that of the file.
        own_name = key.rpartition("#")[2] if "#" in key else PurePosixPath(key).stem
        for name in (key, own_name, title):
            by_name[_bare(name)].add(pk)
        by_code[fingerprint].add(pk)
    for problem in loose:
        is_a_name = not problem.key.isdecimal()  # both may count their exercises from 1
        found = by_name.get(_bare(problem.key)) if is_a_name else None
        if not found:
            codes = _solutions_of(problem)
            # Students sign their programs.
            codes += [without_comments(code, problem.language) for code in codes]
            found = {pk for code in codes for pk in by_code[fingerprint_of(code)]}
        if len(found) == 1:
            loose.filter(pk=problem.pk).update(activity=min(found))


def _bare(name: str) -> str:
    return "".join(words_of(name)) or name


def _solutions_of(problem: Problem) -> list[str]:
    typical = problem.attempts.filter(pk__in=[way["attempt"] for way in problem.ways])
    codes = dict(typical.values_list("pk", "code"))
    return [codes[way["attempt"]] for way in problem.ways if way["attempt"] in codes]


def suggestions_for(problem: Problem) -> list[Entry]:
    """The challenges that are most like it, by title and then by code. Without a model, none."""
    found = []
    with suppress(Refused):
        catalogue = catalogue_of(problem.data_set.course)
        challenges = [entry for entry in catalogue.entries if entry.kind == Kind.CHALLENGE]
        titles = [entry.title for entry in challenges]
        alike = process.extract(
            " ".join(words_of(problem.key)),
            titles,
            scorer=fuzz.token_sort_ratio,
            processor=utils.default_process,
            score_cutoff=_TITLE_ALIKE_FROM,
        )
        found += [challenges[at] for *_, at in alike]
        for code in _solutions_of(problem)[:1]:
            snippet = snippet_of(code, problem.language)
            snippet.title = problem.key
            matches = recommend(catalogue, snippet, Filters(Kind.CHALLENGE), _SUGGESTED)
            found += [match.entry for match in matches]
    return list(dict.fromkeys(found))[:_SUGGESTED]

"""Which column of a table holds which field."""

from collections.abc import Sequence

from kcportal.common.sheets import words_of

FIELDS = ("id", "title", "kind", "topic", "bundle", "language", "statement", "code", "url")


def match_columns(columns: Sequence[str]) -> dict[str, str]:
    """Field -> column."""
    named = {" ".join(words_of(column)): column for column in reversed(columns)}
    return {field: named[field] for field in FIELDS if field in named}

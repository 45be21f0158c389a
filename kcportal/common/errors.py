from collections.abc import Sequence


class Refused(Exception):
    """Something cannot be done as asked. The message is one sentence for the person who asked."""

    links: Sequence[tuple[str, str]] = ()  # addresses that help, each with its text


class Conflict(Refused):
    """Someone else changed the same thing first."""


class PastLimit(Refused):
    """The input as a whole is too much, so passing over a part of it would not help."""

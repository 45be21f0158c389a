"""A header and its source file are one program."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from kcportal.uploads.files import File
from recommender.syntax import BY_SUFFIX, LANGUAGES

HEADER_SUFFIXES = {suffix for each in LANGUAGES.values() for suffix in each.header_suffixes}


def with_headers_joined(files: Sequence[File]) -> list[File]:
    """Join each header to the source file of its name, in one folder or in `include` and `src`."""
    namesakes = defaultdict(list)
    for file in files:
        if file.suffix in BY_SUFFIX:
            folders = [name for name in file.path.parent.parts if name not in ("include", "src")]
            namesakes[*folders, file.path.stem].append(file)

    joined = {}
    used = set()
    for group in namesakes.values():
        for source in group:
            fitting = BY_SUFFIX[source.suffix].header_suffixes
            header = next((file for file in group if file.suffix in fitting), None)
            if header and source.suffix not in HEADER_SUFFIXES:
                size = header.size + source.size
                joined[source.path] = File(
                    source.path, size, partial(joined_text, [header, source])
                )
                used.add(header.path)
    return [joined.get(file.path, file) for file in files if file.path not in used]


def joined_text(files: Sequence[File]) -> bytes:
    return "\n\n".join(file.text().rstrip() for file in files).encode() + b"\n"

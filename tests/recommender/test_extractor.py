import shutil
from pathlib import Path

import pytest

from recommender import extractor

VERSIONS = {
    "model": extractor.model_version,
    "map": extractor.map_version,
    "mistakes": extractor.examiner_version,
}
ALL = set(VERSIONS)


def versions_now():
    extractor.code_version.cache_clear()
    extractor._module.cache_clear()
    return {name: version() for name, version in VERSIONS.items()}


@pytest.fixture
def package(tmp_path, monkeypatch):
    shutil.copytree(Path(extractor.__file__).parent, tmp_path / "recommender")
    monkeypatch.setattr(extractor, "_PACKAGE", tmp_path / "recommender")
    yield tmp_path / "recommender"
    monkeypatch.undo()
    versions_now()


@pytest.mark.parametrize(
    ("file", "addition", "rebuilt"),
    [
        ("syntax/tree.py", '# A comment\n\n"""And a docstring."""', set()),
        ("syntax/tree.py", "LIMIT = 1", ALL),
        ("syntax/library.toml", "# A comment", set()),
        ("syntax/library.toml", "limit = 1", ALL),
        ("discovery/logic.py", "LIMIT = 1", {"model"}),
        ("curriculum/som.py", "LIMIT = 1", {"map"}),
        ("mistakes/weights.json", "0", {"mistakes"}),
        ("bundling.py", "LIMIT = 1", set()),
    ],
)
def test_a_change_rebuilds_just_what_depends_on_it(package, file, addition, rebuilt):
    before = versions_now()
    (package / file).write_text(f"{(package / file).read_text()}\n{addition}\n")
    assert {name for name, _ in versions_now().items() - before.items()} == rebuilt

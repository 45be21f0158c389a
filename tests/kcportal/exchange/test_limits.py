import io
import json
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kcportal.common.errors import Refused
from kcportal.uploads import files
from tests.kcportal.exchange.samples import EVERY_FORMAT, FOLDER, read, zipped
from tests.kcportal.exchange.test_tables import workbook


def archive_with(change):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("a.py", "../../etc/passwd")
        change(archive.filelist[0])
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("archive", "message"),
    [
        (zipped({"../a.py": "x = 1"}), "leads out"),
        (zipped({"/etc/a.py": "x = 1"}), "leads out"),
        (zipped({"C:\\a.py": "x = 1"}), "leads out"),
        (archive_with(lambda entry: setattr(entry, "external_attr", 0o120777 << 16)), "leads out"),
        (archive_with(lambda entry: setattr(entry, "file_size", 2**31 - 1)), "once unpacked"),
        (archive_with(lambda entry: setattr(entry, "compress_type", 12)), "compression method"),
        (zipped({"a/" * 1000 + "a.py": "x = 1"}), "nest more than"),
        (b"PK\x01\x02" * (files.MAX_FILES + 1), "more than 250,000 files"),
        (b"not a zip", "not a zip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_hostile_archive_is_refused(archive, message):
    with pytest.raises(Refused, match=message):
        read({"a.zip": archive})


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.xml",
            '<!DOCTYPE q [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><quiz>&b;</quiz>',
            "entities",
        ),
        ("a.xml", "<quiz>" + "<a>" * 1000, "nests more than"),
        ("a.json", "[" * 1000 + "]" * 1000, "nests too deeply"),
        ("a.ipynb", '{"cells": 3}', "not laid out as a notebook"),
        ("a.py", "x = " + "(" * 1000 + ")" * 1000, "nests more than"),
        ("a.java", "{" * 1000 + "}" * 1000, "nests more than"),
        ("a.py", "x = 1\n" * 200_000, "larger than"),
        ("a.xlsx", zipped({"a": "b"}), "not an xlsx"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_hostile_file_is_skipped_and_sinks_no_other(name, content, message):
    reading = read({name: content, "good.py": "x = 1"})
    assert message in reading.skipped[0].reason
    assert len(reading.records) == 1


def survives(source):
    with suppress(Refused):
        json.dumps([record.values for record in read(source).records], ensure_ascii=False).encode()


@settings(max_examples=400)
@given(
    st.sampled_from([*EVERY_FORMAT, {"a.zip": zipped(FOLDER)}, {"a.xlsx": workbook()}]), st.data()
)
def test_damaged_bytes_never_crash_a_reader(source, data):
    path = data.draw(st.sampled_from(list(source)))
    content = source[path] if isinstance(source[path], bytes) else source[path].encode()
    start = data.draw(st.integers(0, len(content)))
    rest = content[start + data.draw(st.integers(0, 8)) :]
    survives(source | {path: content[:start] + data.draw(st.binary(max_size=6)) + rest})


JSON_FILES = [(s, p) for s in EVERY_FORMAT for p in s if p.endswith((".json", ".ipynb"))]
ODD_VALUES = [None, True, -1, 1e999, "", "\ud800\0", [], [None], {}, {"a": []}]


@settings(max_examples=400)
@given(st.sampled_from(JSON_FILES), st.sampled_from(ODD_VALUES), st.data())
def test_a_field_of_the_wrong_type_never_crashes_a_reader(sample, odd, data):
    def spoiled(value):
        if not (isinstance(value, dict | list) and value and data.draw(st.integers(0, 6))):
            return odd
        key = data.draw(
            st.sampled_from(list(value if isinstance(value, dict) else range(len(value))))
        )
        value[key] = spoiled(value[key])
        return value

    source, path = sample
    survives(source | {path: json.dumps(spoiled(json.loads(source[path])))})


def test_a_books_recordings_do_not_count_towards_its_size(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_UNPACKED_BYTES", 100)
    (tmp_path / "tour.wav").write_bytes(bytes(200))
    assert len(files.from_disk(tmp_path)) == 1
    (tmp_path / "data.csv").write_bytes(bytes(200))
    with pytest.raises(Refused, match="once unpacked"):
        files.from_disk(tmp_path)

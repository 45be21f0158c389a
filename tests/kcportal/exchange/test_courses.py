"""Small courses in the dialects that instructors write, each with what it has to give.

A fixture's `has` lists patterns that some activity's field matches, and `lacks` those that none
does. `hidden` lists those that are in nothing that students may read.
"""

import re
import tomllib

import pytest

from tests.kcportal.exchange.samples import FIXTURES, read

COURSES = sorted((FIXTURES / "courses").glob("*.toml"))


def counts_of(activities):
    topics = [each["topic"] for each in activities if each.get("topic")]
    return {
        "activities": len(activities),
        "challenges": sum(each.get("kind") == "challenge" for each in activities),
        "topics": len(set(topics)),
        "without_topic": len(activities) - len(topics),
    }


def for_students(activity):
    fields = ["title", "statement", "starter"]
    if activity.get("kind") != "challenge":
        fields.append("code")
    return "\n".join(activity.get(name, "") for name in fields)


@pytest.mark.parametrize("path", COURSES, ids=lambda path: path.stem)
def test_a_course_comes_in_as_its_author_meant_it(path):
    course = tomllib.loads(path.read_text("utf-8"))
    expected = course["expected"]
    reading = read({f"{path.stem}/{name}": text for name, text in course["files"].items()})
    activities = [{"id": record.key, **record.values} for record in reading.records]
    remarks = [warning for record in reading.records for warning in record.warnings]
    said = "\n".join([*remarks, *(skip.reason for skip in reading.skipped)])

    def matches(field, pattern):
        return any(re.search(pattern, str(each.get(field, ""))) for each in activities)

    for name, count in counts_of(activities).items():
        wanted = expected.get(name, count)
        assert count in (wanted if isinstance(wanted, list) else [wanted]), name
    for field, patterns in expected.get("has", {}).items():
        assert [each for each in patterns if not matches(field, each)] == []
    for field, patterns in expected.get("lacks", {}).items():
        assert [each for each in patterns if matches(field, each)] == []
    for pattern in expected.get("hidden", []):
        assert not re.search(pattern, "\n".join(map(for_students, activities)))
    assert re.search(expected.get("says", ""), said)
    assert not re.search(expected.get("never_says", "(?!)"), said)

"""Real programs in any number: functions cut from the installed standard library."""

import ast
import random
import sysconfig
import textwrap
import warnings
from collections.abc import Iterator
from pathlib import Path

TOPICS = 20


def functions() -> Iterator[tuple[str, ast.FunctionDef, str]]:
    root = Path(sysconfig.get_path("stdlib"))
    for path in sorted(root.rglob("*.py")):
        if {"site-packages", "test", "tests"}.isdisjoint(path.relative_to(root).parts):
            lines = path.read_text("utf-8", "replace").split("\n")
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse("\n".join(lines))
            for node in ast.walk(tree):
                if isinstance(node, ast.FunctionDef) and node.end_lineno:
                    code = "\n".join(lines[node.lineno - 1 : node.end_lineno])
                    if 3 <= node.end_lineno - node.lineno <= 60:
                        yield str(path.relative_to(root)), node, textwrap.dedent(code)


def course_rows() -> list[dict[str, str]]:
    """In a fixed random order, so that any first part is a fair sample."""
    found = list(functions())
    rows = [
        {
            "id": f"{module}:{node.lineno}",
            "title": node.name,
            "kind": "challenge" if at % 3 else "example",
            "topic": f"Topic {at * TOPICS // len(found) + 1}",
            "statement": (ast.get_docstring(node) or "")[:300],
            "language": "python",
            "code": code,
        }
        for at, (module, node, code) in enumerate(found)
    ]
    random.Random(0).shuffle(rows)
    return rows

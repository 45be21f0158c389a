"""A small source in each format, as paths and their contents."""

import io
import json
import textwrap
import zipfile
from pathlib import Path

from kcportal.exchange.records import read_course
from kcportal.uploads.files import from_bytes
from tests.programs import DISTANCE, ECHO, TOTAL, jsonl

FIXTURES = Path(__file__).parent / "fixtures"


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return buffer.getvalue()


def read(files, **options):
    named = [(p, c if isinstance(c, bytes) else c.encode()) for p, c in files.items()]
    return read_course(from_bytes(named), **options)


def values(reading):
    return {record.key: record.values for record in reading.records}


def notebook(*cells):
    made = [
        {
            "cell_type": kind,
            "source": text.splitlines(True),
            "metadata": {"nbgrader": g[0]} if g else {},
        }
        for kind, text, *g in cells
    ]
    return json.dumps({"nbformat": 4, "metadata": {}, "cells": made})


FOLDER = {
    "course/10_input/echo.py": f"#!/usr/bin/env python\n# Echo\n# Repeat each word.\n{ECHO}",
    "course/2_loops/total.py": f'"""The bill.\n\nAdd up the prices.\n"""\n{TOTAL}',
    "course/2_loops/exercises/trip_length.py": DISTANCE,
    "course/2_loops/Sum.java": "import java.util.*;\n/**\n * Sum it\n * @author x\n */\nint s = 0;",
    "course/2_loops/test_scores.py": "import total\nassert total.total == 3\n",
    "course/2_loops/__init__.py": "",
    "course/2_loops/empty.py": "\n",
    "course/2_loops/binary.py": b"\x7fELF\0\0\1",
    "course/2_loops/hello.rb": "puts 1",
    "course/.venv/lib/six.py": "x = 1",
    "course/.git/HEAD": "ref",
    "__MACOSX/course/._total.py": b"\0\5",
}
LECTURE = notebook(
    ("code", "import math\n%matplotlib inline"),
    ("markdown", "# Remainders\nWhat is left over.\n```\n# no heading\n```"),
    ("code", "%%time\nleft = (17\n        % 5)\nfiles = !ls\nlen?\nif left:\n    !echo hi"),
    ("code", "%%bash\nls -l"),
    ("markdown", "## Your turn\nWrite `odd`."),
    (
        "code",
        "def odd(n):\n    ### BEGIN SOLUTION\n    return n % 2 == 1\n    ### END SOLUTION",
        {"solution": True, "grade_id": "odd"},
    ),
    ("code", "assert odd(3)", {"grade": True, "grade_id": "odd_test"}),
    (
        "code",
        "# YOUR CODE HERE\nraise NotImplementedError()",
        {"solution": True, "grade_id": "even"},
    ),
)
PRAIRIELEARN = {
    "pl/questions/loops/bill/info.json": '{"uuid": "u-1", "title": "Bill", "topic": "Loops"}',
    "pl/questions/loops/bill/question.html": "<pl-question-panel>Add them.</pl-question-panel>"
    "<pl-answer-panel>Secret</pl-answer-panel>",
    "pl/questions/loops/bill/tests/ans.py": TOTAL,
    "pl/questions/loops/bill/server.py": "def generate(data): ...",
    "pl/questions/quiz/info.json": '{"uuid": "u-2", "title": "Quiz"}',
}
EXERCISM = {
    "config.json": json.dumps({
        "exercises": {
            "concept": [{"slug": "bill", "name": "Bill", "concepts": ["for-loops"]}],
            "practice": [{"slug": "old", "name": "Old", "status": "deprecated"}],
        }
    }),
    "exercises/concept/bill/.meta/exemplar.py": TOTAL,
    "exercises/concept/bill/.meta/config.json": "{}",
    "exercises/concept/bill/.docs/instructions.md": "# Instructions\n\nAdd them.",
    "exercises/concept/bill/bill.py": "pass\n",
    "exercises/concept/bill/bill_test.py": "assert True\n",
}  # fmt: skip
LOOP = "total = 0\nfor n in [3, 4]:\n    total += n\nprint(total)"


def indented(text, spaces):
    return textwrap.indent(text, " " * spaces)


MARKDOWN = {
    "site/SUMMARY.md": "* [Loops](text/loops.md)\n* [Extras](text/extras.md)",
    "site/gatsby-node.js": "exports.build = () => {};",
    "site/text/extras.md": f"# Extras\n\n## Exercise 1\n\nAdd them up.\n\n### Solution\n\n"
    f"Use a loop.\n\n```python\n{LOOP}\n```\n\n```\n7\n```\n",
    "site/text/loops.md": "---\ntitle: 'Loops'\n---\n## A `total`\n\n"
    f"It grows.\n\n```\n{LOOP}\n```\n"
    '```\n>>> total\n7\n```\n```python\nx = 1\n```\n<programming-exercise name="Stars">\n'
    "Print stars.\n```python\ndef stars(n):\n    pass\n```\n</programming-exercise>\nAfterwards.",
}
RUNESTONE = {
    "book/conf.py": "import runestone",
    "book/_sources/index.rst": ".. toctree::\n   :maxdepth: 2\n\n   Loops/toctree.rst\n   Extras\n",
    "book/_sources/Loops/toctree.rst": "Loops\n:::::\n\n.. toctree::\n\n   total.rst\n",
    "book/_sources/Loops/total.rst": "A ``total``\n===========\n\nIt grows.\n\n"
    f".. activecode:: one\n   :nocodelens:\n\n{indented(LOOP, 3)}\n\n"
    ".. sourcecode:: python\n\n   >>> total\n   7\n\n.. include:: /etc/hostname\n\n"
    ".. actex:: two\n   :caption: Stars\n\n   Print stars.\n   ~~~~\n   def stars(n):\n"
    "       pass\n   ====\n   assert stars(2) == '**'\n",
    "book/_sources/Extras.rst": "Extras\n======\n\n.. question:: q\n\n   .. tabbed:: t\n\n"
    "      .. tab:: Question\n\n         .. actex:: three\n\n            Add them up.\n"
    "            ~~~~\n\n      .. tab:: Answer\n\n         Use a loop.\n\n"
    f"         .. activecode:: answer\n\n{indented(LOOP, 12)}\n",
}
INCLUDES = 'xmlns:xi="http://www.w3.org/2001/XInclude"'
PRETEXT = {
    "book/pretext/main.ptx": f'<pretext {INCLUDES}><book><xi:include href="./loops.ptx"/>'
    '<xi:include href="/etc/hostname"/><xi:include href="main.ptx"/>'
    '<xi:include href="extras.ptx"/></book></pretext>',
    "book/pretext/loops.ptx": "<chapter><title>Loops</title><section><title>A <c>total</c></title>"
    f'<p>It grows.</p><program language="python"><code>\n{indented(LOOP, 4)}\n</code></program>'
    "<exercise><title>Stars</title><statement><p>Print stars.</p></statement><program>"
    "<input>def stars(n):\n    pass</input><tests>assert stars(2)</tests></program></exercise>"
    "</section></chapter>",
    "book/pretext/extras.ptx": "<chapter><title>Extras</title><exercise><statement>"
    "<p>Add them up.</p></statement><hint><p>Use a loop.</p></hint><solution><p>Use a loop.</p>"
    f"<program><code>{LOOP}</code></program></solution></exercise></chapter>",
}
OTTER = notebook(
    ("raw", "# BEGIN QUESTION\nname: q1"),
    (
        "markdown",
        "## Cubes\nWrite `cube`.\n\n=== BEGIN MARK SCHEME ===\nx ** 3\n=== END MARK SCHEME ===",
    ),
    ("raw", "# BEGIN SOLUTION"),
    ("markdown", "Raise it to 3."),
    ("code", "def cube(x):\n    y = x ** 3 # SOLUTION\n    return y # SOLUTION NO PROMPT"),
    ("raw", "# END SOLUTION"),
    ("raw", "# BEGIN TESTS"),
    ("code", "cube(7) == 343"),
    ("raw", "# END TESTS"),
)
EVERY_FORMAT = [
    MARKDOWN,
    RUNESTONE,
    PRETEXT,
    {"otter.ipynb": OTTER},
    FOLDER,
    {"lecture.ipynb": LECTURE},
    PRAIRIELEARN,
    EXERCISM,
    {"bank.xml": (FIXTURES / "bank.xml").read_text()},
    {"pcex.json": (FIXTURES / "pcex.json").read_text()},
    {"rows.jsonl": jsonl()},
    {"rows.csv": 'id,code,blanks,notes\na,"x = 1\ny = 2",[1],"{""1"": ""Why""}"\n'},
]

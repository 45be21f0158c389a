"""However a solution is wrapped, in a way that no reader was taught, students do not get it."""

import json
from textwrap import indent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kcportal.courses.for_students import without_solution
from kcportal.courses.models import Activity
from tests.kcportal.exchange.samples import read

SECRET = "running += price"
SOLUTION = f"running = 0\nfor price in prices:\n    {SECRET}\nprint(running)"
FENCED = f"```python\n{SOLUTION}\n```"
LEADS = ["Prices are kept in a list.", "Write a program that adds up the prices."]

made_up_words = st.from_regex(r"[b-z]q[aeiou][b-z]{2,6}", fullmatch=True)


def markdown(wrapped):
    return lambda word, heading, lead: (
        "page.md",
        f"# Loops\n\n## {heading}\n\n{lead}\n\n{wrapped.replace('WORD', word)}\n",
    )


def restructured(wrapped):
    return lambda word, heading, lead: (
        "page.rst",
        f"{heading}\n==========\n\n{lead}\n\n{wrapped.replace('WORD', word)}\n",
    )


def tagged_cell(word, heading, lead):
    cells = [
        {"cell_type": "markdown", "source": f"## {heading}\n\n{lead}", "metadata": {}},
        {"cell_type": "code", "source": SOLUTION, "metadata": {"tags": [word]}},
    ]
    return "page.ipynb", json.dumps({"nbformat": 4, "metadata": {}, "cells": cells})


def pretext(word, heading, lead):
    program = f'<{word}><program language="python"><input>{SOLUTION}</input></program></{word}>'
    return "page.ptx", f"<section><title>{heading}</title><p>{lead}</p>{program}</section>"


def latex(word, heading, lead):
    listing = f"\\begin{{verbatim}}\n{SOLUTION}\n\\end{{verbatim}}"
    body = f"\\section{{{heading}}}\n\n{lead}\n\n\\begin{{{word}}}\n{listing}\n\\end{{{word}}}"
    return "page.tex", f"\\begin{{document}}\n{body}\n\\end{{document}}"


def source(opening, closing):
    marked = f"{opening}\n{SOLUTION}\n{closing}"
    return lambda word, _, lead: (
        "prices.py",
        f'"""{lead}"""\nprices = [1, 2]\n{marked.replace("WORD", word)}\n',
    )


BLOCK = f".. code-block:: python\n\n{indent(SOLUTION, '   ')}"
WRAPPINGS = {
    "element": markdown(f"<WORD>\n\n{FENCED}\n\n</WORD>"),
    "class": markdown(f'<div class="WORD">\n\n{FENCED}\n\n</div>'),
    "fenced div": markdown(f"::: {{.WORD}}\n{FENCED}\n:::"),
    "directive": markdown(f"````{{WORD}}\n{FENCED}\n````"),
    "gates": markdown(f"```{{WORD-start}}\n```\n\n{FENCED}\n\n```{{WORD-end}}\n```"),
    "admonition": markdown(f"!!! WORD\n\n{indent(FENCED, '    ')}"),
    "fold": markdown(f'??? note "WORD"\n\n{indent(FENCED, "    ")}'),
    "comments": markdown(f"<!-- BEGIN WORD -->\n{FENCED}\n<!-- END WORD -->"),
    "template": markdown(f"{{% WORD %}}\n{FENCED}\n{{% endWORD %}}"),
    "shortcode": markdown(f"{{{{< WORD >}}}}\n{FENCED}\n{{{{< /WORD >}}}}"),
    "attribute": markdown(f"```python {{.WORD}}\n{SOLUTION}\n```"),
    "kramdown": markdown(f"{FENCED}\n{{: .WORD}}"),
    "cell option": markdown(f"```{{code-cell}} python\n:tags: [WORD]\n{SOLUTION}\n```"),
    "rst directive": restructured(f".. WORD::\n\n{indent(BLOCK, '   ')}"),
    "rst option": restructured(BLOCK.replace("python\n", "python\n   :WORD:\n")),
    "notebook": tagged_cell,
    "pretext": pretext,
    "latex": latex,
    "begin and end": source("# BEGIN WORD", "# END WORD"),
    "brackets": source("# <WORD>", "# </WORD>"),
    "arrows": source("# >>> WORD", "# <<< WORD"),
}


@pytest.mark.parametrize("wrapping", WRAPPINGS)
@settings(max_examples=8)
@given(made_up_words, st.sampled_from(["Exercise 1", "Prices"]), st.sampled_from(LEADS))
def test_a_wrapped_solution_never_reaches_a_student(wrapping, word, heading, lead):
    reading = read(dict([WRAPPINGS[wrapping](word, heading, lead)]))
    rows = [record.values for record in reading.records]
    released = [Activity(**row | {"topic": None}) for row in rows if not row["hold"]]

    assert SECRET in str(rows)  # the instructor still has it
    assert SECRET not in str([vars(without_solution(each)) for each in released])


@pytest.mark.parametrize(
    "answer",
    [
        f"<details><summary>Show</summary>{SOLUTION}</details>",
        f"Answer: {SECRET}",
        f"\n\n**Solution**\n\n{FENCED}",
    ],
)
def test_an_answer_in_the_statement_of_a_row_holds_it(answer):
    row = {"kind": "challenge", "statement": f"Add up the prices. {answer}", "code": "sum(prices)"}
    (record,) = read({"a.jsonl": json.dumps(row)}).records
    assert record.values["hold"] == "concealed"


def test_a_listing_that_is_offered_as_a_way_to_do_it_is_the_solution():
    page = f"## Exercise\n\nPrint the total, as we did.\n\nHere is one way to do it:\n\n{FENCED}"
    (record,) = read({"a.md": page}).records
    assert (record.values["code"], SECRET in record.values["statement"]) == (SOLUTION, False)


def test_a_file_that_says_it_is_of_some_exercises_is_held():
    (record,) = read({"sums.py": f"# Chapter 8, exercises 3 and 4\n{SOLUTION}"}).records
    assert record.values["hold"] == "kind"

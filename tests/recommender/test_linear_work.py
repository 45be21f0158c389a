"""Work on a program grows with its size, and no faster. Calls are counted, so nothing is timed."""

import sys
from functools import cache

from hypothesis import example, given, settings
from hypothesis import strategies as st

from recommender.kcs.stretches import Stretches
from recommender.methods import train
from recommender.model import Document
from tests.programs import DOCUMENTS

# A frame has a hole for an expression and one for statements. Both are filled n times over.
FRAMES = [
    "for x in xs:\n if {}:\n{}",
    "for x in xs:\n while {}:\n{}",
    "def f(y):\n for x in {}:\n{}",
    "class A:\n def f(self, y={}):\n{}",
    "while y:\n with {} as z:\n{}",
]
EXPRESSIONS = [("f(", "a<b", ",", ")"), ("[", "y", ",\n", "]"), ("(", "y", " <\n", ")")]
STATEMENTS = ["y=z", "y=input()", "y+=1", "if y<z: y=z", "y[i]=f(y)", "print(y)", "a,b=b,a"]


@cache
def model():
    return train(DOCUMENTS)


def work_on(code):
    """Python's calls for all that is done with one program, and the number of its marks."""
    encode, calls = model().encode, 0

    def count(*_):
        nonlocal calls
        calls += 1

    sys.setprofile(count)
    try:
        document = Document(code)
        encoding = encode(document)
        Stretches(document.tree, document.tags)
    finally:
        sys.setprofile(None)
    return calls, len(encoding.marks)


@settings(max_examples=25)
@given(st.sampled_from(FRAMES), st.sampled_from(EXPRESSIONS), st.sampled_from(STATEMENTS))
@example(FRAMES[0], EXPRESSIONS[0], STATEMENTS[0])
def test_four_times_the_program_is_about_four_times_the_work(frame, expression, statement):
    def program(size):
        start, part, between, end = expression
        return frame.format(start + between.join([part] * size) + end, f"  {statement}\n" * size)

    # In a smaller program, some rules have yet to reach their limit of tries for each node.
    for small, large in zip(work_on(program(80)), work_on(program(320)), strict=True):
        assert large < 4.5 * small

"""A small course: four pairs, each sharing its logic and nothing of its story."""

import json
import random

from recommender.model import Document

TOTAL = """\
total = 0
for price in prices:
    total += price
print(total)
"""
DISTANCE = """\
km = 0
for leg in trip:
    km = km + leg
print("You drove", km)
"""
TALLEST = """\
tallest = heights[0]
for height in heights:
    if height > tallest:
        tallest = height
print(tallest)
"""
RECORD = """\
record = jumps[0]
for jump in jumps:
    if record < jump:
        record = jump
print("Record:", record)
"""
ECHO = """\
word = input("Word: ")
while word != "stop":
    print(word.upper())
    word = input("Word: ")
"""
GUESTS = """\
guest = input("Who? ")
while guest != "":
    print(guest.upper())
    guest = input("Who else? ")
"""
FACTORIAL = """\
def factorial(n):
    if n == 0:
        return 1
    return n * factorial(n - 1)
"""
DOUBLING = """\
def cells(hours):
    if hours == 0:
        return 1
    return 2 * cells(hours - 1)
"""

PAIRS = [
    ("Loops", ("total", TOTAL), ("distance", DISTANCE)),
    ("Loops", ("tallest", TALLEST), ("record", RECORD)),
    ("Input", ("echo", ECHO), ("guests", GUESTS)),
    ("Recursion", ("factorial", FACTORIAL), ("doubling", DOUBLING)),
]
ROWS = [
    {"id": key, "title": key.title(), "kind": kind, "topic": topic, "code": code}
    | ({"statement": "Do it."} if kind == "challenge" else {})
    for topic, *pair in PAIRS
    for kind, (key, code) in zip(("example", "challenge"), pair, strict=True)
]
DOCUMENTS = [Document(row["code"], title=row["title"], topic=row["topic"]) for row in ROWS]


def jsonl(rows=ROWS):
    return "".join(json.dumps(row) + "\n" for row in rows)


def course_with_a_plan():
    """Forty programs of random steps. The first eight also pay a bill, in three lines."""
    rng = random.Random(0)
    steps = [
        "{a} = {b} + 1", "{a} = [{b}, 2]", "print({a})", "{a} = len({b})", "{a} = {b}[0]",
        "if {a} < {b}:\n    print({b})", "for k in {a}:\n    print(k)", "{a} = max({a}, {b})",
        "while {a}:\n    {a} = {a}[1:]", "{a} = {b}.upper()", "{a} = input()", "{a} = {{}}",
        "{a} = {b} * 2.5", "{a} = sorted({b})", "{a} = not {b}", "del {a}[{b}]",
    ]  # fmt: skip
    plan = (
        "bill = shop.basket(buyer).total()\nrest = bank.account(buyer).charge(bill)\nlog.note(rest)"
    )

    def some(count):
        names = (rng.sample("pqrstuvw", 2) for _ in range(count))
        return [rng.choice(steps).format(a=a, b=b) for a, b in names]

    return ["\n".join([*some(3), *[plan] * (n < 8), *some(3)]) + "\n" for n in range(40)]

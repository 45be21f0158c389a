"""A small course: four pairs, each sharing its logic and nothing of its story."""

import json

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
    for topic, *pair in PAIRS
    for kind, (key, code) in zip(("example", "challenge"), pair, strict=True)
]
DOCUMENTS = [Document(row["code"], title=row["title"], topic=row["topic"]) for row in ROWS]


def jsonl(rows=ROWS):
    return "".join(json.dumps(row) + "\n" for row in rows)

"""Each built-in KC, with a program that shows it and a near miss that does not."""

import pytest

from recommender.patterns.fine import Family, fine_kcs
from recommender.patterns.skills import NAMED_SKILLS
from recommender.syntax import parse

# The KC, an example, the lines that show it there, and a counter-example.
PYTHON = [
    ("VARIABLES", "x = 1", {1}, "x = y + 1"),
    ("ARITHMETIC", "x = y + 1", {1}, "x = 'a' + y"),
    ("QUOTIENT", "x = y // 10", {1}, "x = y / 10"),
    ("MATH", "x = math.sqrt(y)", {1}, "def sqrt(y): pass\nx = sqrt(y)"),
    ("RANDOM", "x = random.randint(1, 6)", {1}, "x = range(1, 6)"),
    ("CONVERSION", "x = int(y)", {1}, "x = int(input())"),
    ("INPUT", "text = input()\nn = int(text)", {1, 2}, "n = int(text)"),
    ("OUTPUT", "print(x)", {1}, "show(x)"),
    ("SWAP", "t = a\na = b\nb = t", {1, 2, 3}, "t = a\na = b\nb = c"),
    ("UPDATE", "x = x + 2", {1}, "x = y + 2"),
    ("UNPACKING", "a, b = pair", {1}, "a, b = b, a"),
    ("BITS", "x = y & 1", {1}, "x = y and z"),
    ("COMPARISON", "x = 1\nprint(a < b)", {2}, "print(a + b)"),
    ("DIVISIBILITY", "x = n % 2 == 0", {1}, "x = n % 2"),
    ("RANGE_CHECK", "x = 1 <= n <= 9", {1}, "x = 1 <= n and m <= 9"),
    ("LOGIC", "x = a and b", {1}, "x = a & b"),
    ("MEMBERSHIP", "x = a in b", {1}, "for a in b: f(a)"),
    ("GUARD", "if a:\n f()", {1}, "if a:\n f()\nelse:\n g()"),
    ("EITHER_OR", "if a:\n f()\nelse:\n g()", {1}, "if a:\n f()"),
    ("CHAIN", "if a:\n f()\nelif b:\n g()", {1}, "if a:\n f()\nif b:\n g()"),
    ("NESTED_DECISION", "if a:\n if b:\n  f()", {1, 2}, "if a and b:\n f()"),
    ("COUNTED_LOOP", "for i in range(9):\n f(i)", {1}, "for i in range(len(a)):\n f(i)"),
    ("INDEX_LOOP", "for i in range(len(a)):\n f(i)", {1}, "for i in a:\n f(i)"),
    ("EACH_LOOP", "for x in a:\n f(x)", {1}, "for x in range(3):\n f(x)"),
    ("NESTED_LOOP", "for x in a:\n for y in b:\n  f()", {1, 2}, "for x in a: f()\nfor y in b: f()"),
    ("WHILE_LOOP", "while a:\n f()", {1}, "for x in a:\n f()"),
    ("SENTINEL_LOOP", "while w != '':\n w = input()", {1}, "while w != '':\n w = f(w)"),
    ("VALIDATION_LOOP", "while n < 0:\n n = int(input())", {1}, "while n < 0:\n n += 1"),
    ("EARLY_EXIT", "for x in a:\n if x:\n  break", {3}, "def f():\n return 1"),
    ("FILTER", "for x in a:\n if x:\n  f(x)", {2}, "if x:\n f(x)"),
    ("TOTAL", "s = 0\nfor x in a:\n s += x", {1, 3}, "y = a + b"),
    ("PRODUCT", "p = 1\nfor x in a:\n p *= x", {1, 3}, "p = 1\np *= x"),
    ("COUNT", "for x in a:\n if x:\n  n += 1", {3}, "for x in a:\n n += 1"),
    ("STEP", "while a:\n n += 1", {2}, "while a:\n n += a"),
    ("SHRINK", "while n:\n n //= 10", {2}, "n //= 10"),
    ("BEST", "b = 0\nfor x in a:\n if x > b:\n  b = x", {1, 3, 4}, "for x in a:\n if x > 0:\n  b = x"),
    ("FLAG", "s = False\nfor x in a:\n if x:\n  s = True", {1, 4}, "s = True"),
    ("PREVIOUS", "for x in a:\n f(p)\n p = x", {3}, "p = x"),
    ("BUILD_TEXT", "s = ''\nfor c in a:\n s += c", {1, 3}, "s = 0\nfor c in a:\n s += c"),
    ("JOIN_TEXT", "s = 'a' + b", {1}, "s = a + 1"),
    ("TEXT_METHODS", "n = 'banana'.count('a')", {1}, "n = [1].count(1)"),
    ("SPLIT", "w = s.split()", {1}, "w = s.strip()"),
    ("SLICE", "t = s[1:]", {1}, "t = s[1]"),
    ("NEW_LIST", "a = [1, 2]", {1}, "a = {}"),
    ("GROW_LIST", "a.append(1)", {1}, "class B:\n def append(self, x): self.x = x\nB().append(1)"),
    ("LIST_METHODS", "a = [2, 1]\na.sort()", {2}, "i = 'ab'.index('a')"),
    ("AGGREGATE", "n = sum(a)", {1}, "n = abs(a)"),
    ("INDEXING", "x = a[0]", {1}, "d = {}\nx = d[0]"),
    ("ELEMENT_WRITE", "for i in range(len(a)):\n a[i] += 1", {2}, "x = a[0]"),
    ("GRID", "x = g[r][c]", {1}, "x = g[r]"),
    ("COMPREHENSION", "b = [x for x in a]", {1}, "b = [a]"),
    ("DICTIONARY", "d = {}\nd[k] = 1", {1, 2}, "d = []\nd[k] = 1"),
    ("TALLY", "for x in a:\n n[x] += 1", {2}, "for i in range(len(a)):\n a[i] += 1"),
    ("FUNCTION", "def f(x):\n g(x)", {1}, "class A:\n def f(self): self.x = 1"),
    ("CALL", "def f(): pass\nf()", {2}, "len(a)"),
    ("RETURN", "def f(x):\n return x", {2}, "def f(x):\n g(x)"),
    ("RECURSION", "def f(n):\n if n:\n  f(n - 1)", {3}, "def f(n):\n g(n - 1)"),
    ("CLASS", "class A:\n def f(self):\n  self.x = 1", {1, 2}, "def f(): pass"),
    ("FIELDS", "class A:\n def f(self):\n  self.x = 1", {3}, "x = 1"),
    ("OBJECTS", "class A:\n def f(self): self.x = 1\na = A()", {3}, "a = list()"),
    ("INHERITANCE", "class B(A):\n def f(self): self.x = 1", {1}, "class B:\n def f(self): self.x = 1"),
    ("EXCEPTIONS", "try:\n f()\nexcept E:\n g()", {1}, "if f():\n g()"),
    ("FILES", "f = open('a')", {1}, "f = input('a')"),
    ("LIBRARY", "turtle.forward(9)", {1}, "def forward(n): pass\nforward(9)"),
    ("STACK", "s.append(1)\nx = s.pop()", {1, 2}, "s.append(1)\nx = s.pop(0)"),
    ("QUEUE", "q.append(1)\nx = q.popleft()", {1, 2}, "q.append(1)\nx = q.pop()"),
    ("HEAP", "l = 2 * i + 1\nr = 2 * i + 2", {1, 2}, "odd = 2 * i + 1"),
    ("LIST_WALK", "while p:\n p = p.next", {2}, "while p:\n if p.k < k: p = p.left\n else: p = p.right"),
    ("RELINK", "a.next = b.next", {1}, "a.size = b.size"),
    ("TREE_RECURSION", "def f(t):\n if t:\n  f(t.left)\n  f(t.right)", {3, 4}, "def f(p):\n if p:\n  f(p.next)"),
    ("GRAPH_SEARCH", "def f(v):\n for w in g[v]:\n  if w not in seen:\n   f(w)", {2, 3, 4}, "def f(v):\n for w in g[v]:\n  if w not in seen:\n   print(w)"),
    ("BINARY_SEARCH", "while a < b:\n m = (a + b) // 2\n if x[m] < k:\n  a = m + 1\n else:\n  b = m", {2, 4, 6}, "while a < b:\n m = (a + b) // 2\n a = m"),
    ("TWO_POINTERS", "while i < j:\n i += 1\n j -= 1", {1, 2, 3}, "while i < j:\n i += 1\n j += 1"),
    ("ORDERING", "for i in r:\n if a[i] > a[j]:\n  a[i], a[j] = a[j], a[i]", {2, 3}, "for i in r:\n if i > j:\n  a[i], a[j] = a[j], a[i]"),
    ("PARTITION", "p = a[0]\nlow = [x for x in a if x < p]\nhigh = [x for x in a if x > p]", {1, 2, 3}, "p = 0\nlow = [x for x in a if x < p]\nhigh = [x for x in a if x > p]"),
    ("MERGE", "while i < n and j < m:\n if a[i] < b[j]:\n  i += 1\n else:\n  j += 1", {2, 3, 5}, "while i < n:\n if a[i] < b[j]:\n  i += 1\n else:\n  j += 1"),
    ("DIVIDE_AND_CONQUER", "def f(a):\n m = len(a) // 2\n return f(a[:m]) + f(a[m:])", {2, 3}, "def f(n):\n return f(n - 1) + f(n - 2)"),
    ("MEMOISATION", "def f(n):\n if n in m:\n  return m[n]\n m[n] = f(n - 1)", {3, 4}, "def f(n):\n if n in m:\n  return m[n]\n m[n] = g(n - 1)"),
    ("TABLE", "for i in r:\n t[i] = t[i - 1] + t[i - 2]", {2}, "for i in r:\n t[i] = t[i - 1]"),
    ("BACKTRACKING", "def f(p):\n for x in a:\n  p.append(x)\n  f(p)\n  p.pop()", {3, 4, 5}, "def f(p):\n for x in a:\n  p.append(x)\n  f(p)"),
    ("SORT_KEY", "b = sorted(a, key=len)", {1}, "b = sorted(a)"),
    ("GENERATOR", "def f(a):\n yield a", {2}, "def f(a):\n return a"),
]  # fmt: skip
C = [
    ("POINTERS", "void f(int *p) {\n *p = 1;\n}", {2}, "void f(int p) {\n p = 1;\n}"),
    ("ALLOCATION", "int *p = malloc(n * sizeof(int));", {1}, "int p[9];"),
]


def lines_of(key, code, language):
    found = fine_kcs(parse(code, language))
    anchors = (each for each in found if each.family is Family.IDIOM and each.skill.name == key)
    return {line for each in anchors for line in each.lines}


@pytest.mark.parametrize(
    ("language", "key", "example", "lines", "near_miss"),
    [pytest.param("python", *each, id=each[0]) for each in PYTHON]
    + [pytest.param("c", *each, id=each[0]) for each in C],
)
def test_a_kc_is_found_on_its_lines_and_not_in_a_near_miss(
    language, key, example, lines, near_miss
):
    assert lines_of(key, example, language) == lines
    assert lines_of(key, near_miss, language) == set()


def test_every_built_in_kc_has_an_example():
    assert {key for key, *_ in PYTHON + C} == NAMED_SKILLS


@pytest.mark.parametrize(
    ("key", "code"),
    [
        ("COUNT", "while i < len(s):\n if s[i] == c:\n  return i\n else:\n  i = i + 1"),
        ("GRID", "known = {}\nknown[n, k] = 1\nprint(known[n, k])"),
        ("BITS", "both = set(a) & set(b)"),
        ("FILES", "with redirect_stdout(sink):\n run()"),
        ("EXCEPTIONS", "assert size > 0"),
    ],
)
def test_what_only_looks_like_a_kc_does_not_show_it(key, code):
    assert lines_of(key, code, "python") == set()

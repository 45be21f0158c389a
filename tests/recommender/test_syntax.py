"""What the tree knows of names and types, and where it finds errors."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender.kcs.tagging import tags_of
from recommender.patterns.fine import fine_patterns
from recommender.patterns.normal_form import normal_form
from recommender.syntax import LANGUAGES, UnreadableCode, error_line, parse
from recommender.syntax.source import split_lines
from recommender.syntax.symbols import Binding
from recommender.syntax.tree import Class, Function, Name, Other
from tests.recommender.strategies import soup


def labels(code, language):
    return {node.label for node in parse(code, language).walk()}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("x += 1", "x = x + 1"),
        ("y = a > b", "y = b < a"),
        ("y = a < b < c", "y = a < b and b < c"),
        ("if a:\n x()\nelif b:\n y()", "if a:\n x()\nelse:\n if b:\n  y()"),
        ("for i in range(n): f(i)", "for i in xrange(0, n): f(i)"),
        ("print('Sum:', s)", "print 'It is ' + str(s)"),
        ("print(f'{s} in all')", "print('%d' % s)"),
        ("n = int(input())", "print('n?')\ntext = input()\nn = int(text)"),
        ("x = 1", "def main():\n x = 1\nif __name__ == '__main__':\n main()"),
        ("if a:\n    b = 1", "    if\u00a0a:\r\n    \tb = 1"),
        ("if a:\n    b = (1 +\n2)\n    c = 3", "if a:\n    b = 1 + 2\n    c = 3"),
    ],
)
def test_equivalent_python_has_one_form_for_matching(one, other):
    assert normal_form(parse(one, "python")).same_as(normal_form(parse(other, "python")))


@pytest.mark.parametrize(
    "programs",
    [
        ["y = a < 1", "y = a > 1"],
        ["t = s[::-1]", "t = s[:-1]", "t = s[-1:]"],
        ["match n:\n case 1: f()", "match n:\n case -1: f()", "match n:\n case 1 if m: f()"],
        ["print(f'{x:>10}')", "print(x)"],
    ],
)
def test_different_logic_gives_different_patterns(programs):
    patterns = {frozenset(kc.pattern for kc in fine_patterns(parse(p, "python"))) for p in programs}
    assert len(patterns) == len(programs)


def test_an_if_that_sets_a_flag_is_still_an_if():
    assert "if" in labels("if x < 0:\n low = True\nelse:\n low = False", "python")


@pytest.mark.parametrize(
    ("language", "code", "present", "absent"),
    [
        ("python", "class T:\n def height(self):\n  return self.left and self.left.height()", "recurse", "method"),
        ("python", "class T:\n def show(self):\n  for c in self.kids: c.show()", "recurse", "method"),
        ("python", "class T:\n def __str__(self):\n  for c in self.cards: c.__str__()", "method", "recurse"),
        ("java", "class T { T left; int height() { return left.height(); } }", "recurse", "method"),
        ("java", "int f(int a) { return f(a, 0); } int f(int a, int b) { return b; }", "call", "recurse"),
        ("java", "class Bag { int n; void add(int x) {} } class M { void f(Bag b) { b.add(1); } }", "method", ".append()"),
        ("java", "BigInteger a = BigInteger.ONE; a = a.add(a);", "object.add()", ".append()"),
        ("java", "class A { double x; void f() { int x = 1; } double g() { return x / 2; } }", "/", "//"),
        ("java", "var in = new Scanner(System.in); String s = in.nextLine();", "input()", "method"),
        ("java", "BufferedReader r = new BufferedReader(new InputStreamReader(System.in)); s = r.readLine();", "input()", "open()"),
        ("java", 'String s = IO.readln("Name?");', "input()", "method"),
        ("java", 'Scanner in = new Scanner(new File("a")); String s = in.nextLine();', "open()", "input()"),
        ("java", "Collections.sort(names);", ".sort()", "method"),
        ("c", "int *p = malloc(4 * sizeof(int)); *p = 1;", "deref", "other"),
        ("javascript", "const big = xs.filter((x) => x > 9);", "comprehension", "lambda"),
        ("javascript", "const [a, b] = pair;", "tuple", "other"),
    ],
)  # fmt: skip
def test_a_name_is_known_for_what_it_is(language, code, present, absent):
    found = labels(code, language)
    assert present in found
    assert absent not in found


def test_locals_parameters_and_fields_are_told_apart():
    tree = parse("class A { int n; void f(int p) { int v = p + n; } }", "java")
    bindings = {node.name: node.symbol.binding for node in tree.walk() if isinstance(node, Name)}
    assert bindings == {"n": Binding.FIELD, "p": Binding.PARAMETER, "v": Binding.LOCAL}


def test_a_string_is_no_list_and_no_number():
    def kcs(code):
        return tags_of(parse(code, "python")).keys()

    assert kcs('n = "banana".count("a")') - kcs("n = [1].count(1)") == {"TEXT_METHODS"}
    assert "LIST_METHODS" not in kcs('n = "banana".count("a")')
    assert kcs("c = a + b") - kcs("c = a[1:] + b[1:]") == {"ARITHMETIC"}


@pytest.mark.parametrize(
    "code",
    [
        "class Dog implements Pet { public String call() { return name(); } }",
        "record Point(int x, int y) { int call() { return x + y; } }",
        "Runnable r = new Runnable() { public void call() { go(); } };",
        "class Sum { int total; int call(int... parts) { return parts.length; } }",
    ],
)
def test_java_classes_keep_their_structure(code):
    nodes = list(parse(code, "java").walk())
    (definition,) = [node for node in nodes if isinstance(node, Class)]
    assert not definition.is_namespace
    assert "call" in [node.name for node in definition.walk() if isinstance(node, Function)]
    assert not any(isinstance(node, Other) for node in nodes)


@pytest.mark.parametrize(
    ("language", "code", "line"),
    [
        ("python", "x = 1\nif x:\nprint(x)", 3),
        ("python", "x = 1\ny = (2 +\n", 2),
        ("python", "x = 1\nif x\n    print(x)", 2),
        ("python", "x = 1\nf(a=1, 2)", 2),
        ("python", "x = 1\nreturn x", 2),
        ("python", "print 'old'", None),
        ("python", "print 'old'\nf(a=1, 2)", 2),
        ("python", "type Pair[T] = tuple[T, T]", None),
        ("java", "int f(int n) {\n  int s = 0\n  while (n > 0) { s += n; }\n}", 2),
        ("java", "public Lamp(int level) {\n  this.level = level;\n}", None),
        ("c", "int f() {\n  int s = 0\n  return s;\n}", 2),
        ("c", "void f() {\n  FOR_EACH(a, b, c) {\n    g(a);\n  }\n}", None),
        ("cpp", "#define QUICK\nvoid f() {\n  g(QUICK a.b());\n}", None),
        ("cpp", "int f() {\n  return it->operator*();\n}", None),
        ("javascript", "let a = 1;\nlet b = = 2;", 2),
    ],
)
def test_a_syntax_error_is_found_on_its_line(language, code, line):
    assert error_line(code, language) == line


def test_broken_code_is_read_as_far_as_it_goes():
    assert "while" in labels("int f(int n) {\n int s = 0\n while (n > 0) { s += n; }\n}", "java")


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", "".join(f"{' ' * depth}if x:\n" for depth in range(400))),
        ("python", "x = " + "f(" * 1000 + ")" * 1000),
        ("python", "x = 1\n" * 20_000),
        ("c", "int f() " + "{ if (a) " * 1000 + ";" + "}" * 1000),
        ("javascript", "x = " + "[" * 1000 + "]" * 1000),
    ],
    ids=["indents", "calls", "length", "blocks", "brackets"],
)
def test_code_past_a_limit_is_refused(language, code):
    for read in (parse, error_line):
        with pytest.raises(UnreadableCode):
            read(code, language)


def test_code_that_would_keep_the_parser_for_minutes_is_refused():
    with pytest.raises(UnreadableCode, match="too many syntax errors"):
        error_line("x = " + "() => " * 10_000, "c")


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_long_sum_or_ladder_is_not_deep(language):
    ladder = "if a: f()\n" + "elif b: g()\n" * 500
    if language != "python":
        ladder = "if (a) f();\n" + "else if (b) g();\n" * 500
    for code in ("x = " + " + ".join(["a"] * 1000) + ";", ladder):
        assert error_line(code, language) is None
        assert list(fine_patterns(parse(code, language)))


@settings(max_examples=300)
@given(soup | st.text(), st.sampled_from(list(LANGUAGES)))
def test_any_text_gives_a_tree_that_stays_within_its_lines(code, language):
    last = len(split_lines(code))
    for statement in parse(code, language).body.statements:
        assert all(1 <= n.span.first_line <= n.span.last_line <= last for n in statement.walk())


@pytest.mark.parametrize(
    ("code", "language"),
    [
        ("0<(" * 40 + "x" + ")<1" * 40, "python"),
        ("a[" * 40 + "i" + "]++" * 40 + ";", "java"),
        ("int[] a = new int" + "[1]" * 600 + ";", "java"),
        ("int a" + "[1]" * 100 + ";", "c"),
        ("(a += " * 40 + "1" + ")" * 40, "javascript"),
    ],
    ids=["comparisons", "increments", "dimensions", "sizes", "updates"],
)
def test_rewriting_cannot_blow_a_small_program_up(code, language):
    assert len(list(parse(code, language).walk())) < 2000

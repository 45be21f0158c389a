import pytest

from recommender.patterns.fine import fine_kcs
from recommender.syntax import error_line, likely_language, parse


def patterns(code, language):
    return sorted((kc.family, kc.pattern, kc.skill.name) for kc in fine_kcs(parse(code, language)))


def main(body):
    return f"public class A {{ public static void main(String[] args) {{ {body} }} }}"


@pytest.mark.parametrize(
    ("java", "python"),
    [
        (
            main("int s = 0; for (int i = 1; i <= 9; i++) s += i; System.out.println(\"=\" + s);"),
            "s = 0\nfor i in range(1, 10):\n s += i\nprint(s)",
        ),
        (
            main("Scanner in = new Scanner(System.in); int n = in.nextInt(); n = n / 10; in.close();"),
            "n = int(input())\nn = n // 10",
        ),
        (
            "boolean has(String s) { for (char c : s.toCharArray()) if (c == 'a') return true; return false; }",
            "def has(s):\n for c in s:\n  if c == 'a':\n   return True\n return False",
        ),
        (
            "switch (d) { case 1: x = 5; break; case 2: x = 6; break; default: x = 7; }",
            "if d == 1:\n x = 5\nelif d == 2:\n x = 6\nelse:\n x = 7",
        ),
        (
            "switch (n % 2) { default: x = 7; break; case 4: case 6: x = 5; }",
            "if n % 2 == 4 or n % 2 == 6:\n x = 5\nelse:\n x = 7",
        ),
        (
            "class A { static int max(int[] a) { return Math.max(a[0] / 2, 3); } }",
            "def top(a):\n return max(a[0] // 2, 3)",
        ),
        ("int n = new Scanner(System.in).nextInt();", "n = int(input())"),
        ('System.out.println("Hi");', "print('Hi')"),
        (
            "Map<String, Integer> m = new HashMap<>(); m.put(k, m.getOrDefault(k, 0) + 1);",
            "m = {}\nm[k] = m.get(k, 0) + 1",
        ),
        (
            "class Lamp { int level; Lamp(int l) { level = l; } void dim() { this.level--; } }",
            "class Lamp:\n def __init__(self, l):\n  self.level = l\n def dim(self):\n  self.level -= 1",
        ),
        (
            "for (int i = a.length - 1; i >= 0; i--) b.add(a[i]);",
            "for i in range(len(a) - 1, -1, -1):\n b.append(a[i])",
        ),
    ],
)  # fmt: skip
def test_a_java_program_has_the_patterns_of_its_python_twin(java, python):
    assert patterns(java, "java") == patterns(python, "python")
    assert (likely_language(java), likely_language(python)) == ("java", "python")


def test_a_do_while_is_marked_at_its_head_alone():
    (loop,) = parse("do {\n n--;\n m++;\n} while (n > 0);", "java").body
    assert list(loop.own_lines) == [1]


def test_broken_java_is_flagged_and_read_as_far_as_it_goes():
    code = "int f(int n) {\n  int s = 0\n  while (n > 0) { s += n; }\n}"
    assert error_line(code, "java") == 2
    assert parse(code, "java").has("while")

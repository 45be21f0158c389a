"""Python as text: indentation that the parser can take, and the errors that Python itself finds."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator

from recommender.syntax.source import MAX_TREE_DEPTH, too_deep
from recommender.syntax.translator import Syntax, spelling

_INDENT = re.compile(r"^(?:[ \t]|\\\n)*", re.MULTILINE)
_LEADING_SPACE = re.compile(r"^[ \t]+", re.MULTILINE)
# What decides whether a line continues a statement.
# A comment, a string, a bracket, or a line's end with the next one's indentation.
LAYOUT_TOKEN = re.compile(
    r"""\#[^\n]*|("{3}|'{3})(?:\\.|.)*?(?:\1|\Z)|(["'])(?:\\.|(?!\2)[^\n])*\2?"""
    r"|\\\n|[][(){}]|\n *",
    re.DOTALL,
)
# Stand-ins for what only Python 2 has, or only a later Python than the one that runs the portal.
_STAND_INS = {
    "print_statement": "pass",
    "exec_statement": "pass",
    "type_alias_statement": "pass",
    "<>": "!=",
}
_OLD_NUMBER = re.compile(r"0[0-7]+|\w+[lL]")
_NEW_OR_OLD_STRING = re.compile(r"`|ur|r?[ft]", re.IGNORECASE)


def with_plain_indentation(code: str) -> str:
    # The parser's indentation stack overflows, and takes the process with it.
    if len(set(_INDENT.findall(code))) > MAX_TREE_DEPTH:
        raise too_deep()
    if "\n\t" in code and "\n " in code:
        # The width of a tab in the author's editor is the one that makes the blocks line up.
        for width in (4, 8, 2):
            if not isinstance(_complaint(spaced := _spaced(code, width)), IndentationError):
                return spaced
    return _spaced(code, 4)


def _spaced(code: str, tab_width: int) -> str:
    if "\t" in code:
        code = _LEADING_SPACE.sub(lambda indent: indent[0].expandtabs(tab_width), code)
    return textwrap.dedent(code) if code[:1].isspace() else code


def with_continuations_indented(code: str) -> str:
    """Indent the lines inside brackets.

    tree-sitter ends a block at a line in brackets that is indented less than its statement.
    """
    depth = indent = 0

    def follow(token: re.Match[str]) -> str:
        nonlocal depth, indent
        text = token[0]
        if text in "([{":
            depth += 1
        elif text in ")]}":
            depth = max(depth - 1, 0)
        elif text[0] == "\n" and depth:
            return text.ljust(min(indent, MAX_TREE_DEPTH))
        elif text[0] == "\n":
            indent = len(text)
        return text

    indented = LAYOUT_TOKEN.sub(follow, code)
    return code if depth else indented  # after a bracket that never closes, indentation is the clue


def first_error(root: Syntax, source: bytes) -> int | None:
    """The line that Python would complain of, once other versions' syntax is out of the way."""
    if not (complaint := _complaint(source)):
        return None
    pieces = []
    at = 0
    for syntax, stand_in in _other_versions(root):
        lines = b"\\\n" * source.count(b"\n", syntax.start_byte, syntax.end_byte)
        pieces += [source[at : syntax.start_byte], lines, stand_in.encode()]
        at = syntax.end_byte
    if pieces:
        complaint = _complaint(b"".join([*pieces, source[at:]]))
    return (complaint.lineno or 1) if complaint else None


def _other_versions(root: Syntax) -> Iterator[tuple[Syntax, str]]:
    pending = [root]
    while pending:
        syntax = pending.pop()
        stand_in = None if syntax.has_error else _stand_in(syntax)
        if stand_in is None:
            pending.extend(reversed(syntax.children))
        else:
            yield syntax, stand_in


def _stand_in(syntax: Syntax) -> str | None:
    parent = syntax.parent.type if syntax.type in (",", "type_parameter") and syntax.parent else ""
    match syntax.type:
        case "integer" if _OLD_NUMBER.fullmatch(spelling(syntax)):
            return "0"
        case "string" if _NEW_OR_OLD_STRING.match(spelling(syntax.children[0])):
            return "''"
        case "," if parent == "except_clause":
            return " or "
        case "expression_list" if syntax.prev_sibling and syntax.prev_sibling.type == "raise":
            return "E"
        case "type_parameter" if parent.endswith("_definition"):
            return ""
        case "tuple_pattern" if syntax.parent and syntax.parent.type.endswith("parameters"):
            return f"p{syntax.start_byte}"
    return _STAND_INS.get(syntax.type)


def _complaint(code: str | bytes) -> SyntaxError | None:
    text = code.decode(errors="replace") if isinstance(code, bytes) else code
    try:
        with warnings.catch_warnings(action="ignore"):
            _check_placement(ast.parse(text))
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError):
        pass  # past Python's own limits, which says nothing of the syntax
    return None


def _check_placement(module: ast.Module) -> None:
    """What `ast` leaves to the compiler, whose work can grow exponentially with nesting."""
    pending: list[tuple[ast.AST, bool, bool]] = [(module, False, False)]
    while pending:
        node, in_function, in_loop = pending.pop()
        is_jump = isinstance(node, ast.Break | ast.Continue)
        if (is_jump and not in_loop) or (isinstance(node, ast.Return) and not in_function):
            raise SyntaxError("misplaced", ("", getattr(node, "lineno", 1), 0, ""))
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            in_function = not isinstance(node, ast.ClassDef)
            in_loop = False
        is_loop = isinstance(node, ast.For | ast.AsyncFor | ast.While)
        for part in ("finalbody", "orelse", "cases", "handlers", "body"):
            repeats = in_loop or (is_loop and part == "body")
            pending += [(each, in_function, repeats) for each in reversed(getattr(node, part, []))]

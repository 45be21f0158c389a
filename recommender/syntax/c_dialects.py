"""Valid C and C++ that the grammars cannot parse, rewritten so that they can. No line moves."""

import re

_COMPLEX = re.compile(
    r"\b(float|double) (?:complex|_Complex)\b|\b(?:complex|_Complex) (?=float|double)"
)
_LATE_TYPEDEF = re.compile(r"^([ \t]*)((?:\w+ ){1,4})typedef ", re.MULTILINE)
_DESIGNATOR_BEFORE_BRACES = re.compile(r"(?<=[{,\s])(\.\w+) ?(?=\{)")
_MACRO_WITH_ARGUMENTS = re.compile(r"^[ \t]*#[ \t]*define (\w+)\(", re.MULTILINE)
_CALL = re.compile(r"(?<!define )\b(\w+)\([^()\n]{0,200}\)")
_CONDITIONAL = re.compile(r"[ \t]*#[ \t]*(if|el|endif)")


def plainer(code: str) -> str:
    code = _COMPLEX.sub(lambda found: found[1] or "", code)
    code = _LATE_TYPEDEF.sub(r"\1typedef \2", code)
    code = _DESIGNATOR_BEFORE_BRACES.sub(r"\1=", code)
    # A macro takes any tokens, such as an operator or a type.
    macros = set(_MACRO_WITH_ARGUMENTS.findall(code))
    code = _CALL.sub(lambda call: f"{call[1]}()" if call[1] in macros else call[0], code)
    return _first_branches(code)


def _first_branches(code: str) -> str:
    """The code as if every `#if` held. The grammars know one only around whole statements."""
    lines = []
    are_taken: list[bool] = []
    for line in code.split("\n"):
        directive = _CONDITIONAL.match(line)
        if directive and directive[1] == "if":
            are_taken.append(all(are_taken[-1:]))
        elif directive:
            are_taken[-1:] = [False] if directive[1] == "el" else []
        lines.append(line if not directive and all(are_taken[-1:]) else "")
    return "\n".join(lines)

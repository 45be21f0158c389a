"""Hypothesis strategies for source text."""

from hypothesis import strategies as st

_WORDS = (
    "if elif else for while in def class return try except with as lambda match case not and "
    "print input range self x y 0 1 2.5 'a' f'{x}' = += == < > + - % ( ) [ ] { } : , . ; # "
    "int void static new switch do ++ ? -> System.out.println Scanner this é \\"
)
soup = st.lists(
    st.sampled_from([*_WORDS.split(), "\n", "\n    ", "\n\t", "\r\n"]), max_size=60
).map(" ".join)

"""How a value is written, whichever letters and digits it has."""

import re

_LETTER, _DIGIT, _RUN = re.compile(r"[^\W\d_]"), re.compile(r"\d"), re.compile(r"([A9])\1*")


def shape(value: str, *, any_length: bool = False) -> str:
    """C50.4 has the shape A99.9, or with `any_length` A*9*.9*."""
    exact = _DIGIT.sub("9", _LETTER.sub("A", value))
    return _RUN.sub(r"\1*", exact) if any_length else exact

"""Columns of text as tidy categories or as numbers. Each distinct value is read once."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from scoring.messages import Message
from scoring.reading.table import named_lines
from scoring.values import spelling
from scoring.values.distinct import distinct_values

MISSING = ("N/A", "#N/A", "#DIV/0!", "#VALUE!", "NaN", "NULL", "\\N", "<NA>")
"""How programs write an empty cell. "NA" is not among them, since it is also the code of sodium."""

Reader = Callable[[list[str]], Sequence[Any] | np.ndarray]


def tidied(column: pd.Series, missing: Sequence[str] = MISSING, spell: Reader = list) -> pd.Categorical:
    """Without stray spaces, with "" for a missing value, and then as `spell` writes the distinct values."""
    positions, values = distinct_values(column)
    return categories(positions, spell(spelling.trimmed(values, missing)))


def each(column: pd.Series, read: Reader) -> np.ndarray:
    positions, values = distinct_values(column)
    return np.asarray(read(values))[positions]


def categories(positions: np.ndarray, texts: Sequence[str] | np.ndarray) -> pd.Categorical:
    """The text at each position. Texts may repeat."""
    merged, distinct = pd.factorize(pd.Index(texts, dtype="str"), sort=True)
    return pd.Categorical.from_codes(merged[positions], distinct)


def blank(length: int, text: str = "") -> pd.Categorical:
    return pd.Categorical.from_codes(np.zeros(length, np.int8), pd.Index([text], dtype="str"))


def by_beginning(code: str, mapped: Mapping[str, str]) -> str:
    """What the code itself is mapped to, or else its longest beginning that is mapped with a final *, or else ""."""
    spellings = (code, *(f"{code[:length]}*" for length in range(len(code), -1, -1)))
    return next((mapped[each] for each in spellings if each in mapped), "")


def noted(sentence: str, lines: np.ndarray, **values: str) -> Iterator[Message]:
    """A sentence with the `count` of these `lines`, if there are any."""
    if len(lines):
        yield Message(sentence, count=len(lines), lines=named_lines(lines), **values)

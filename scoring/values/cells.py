"""Whole columns of text as categories or numbers. Each distinct value is read once."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from scoring.messages import Message, translatable
from scoring.reading import Table
from scoring.reading.table import EARLIER_LINE, LINES_NAMED, named_lines
from scoring.values.codes import plain_ids, spelling_key, usual_spellings
from scoring.values.conventions import settle_decimal_mark
from scoring.values.distinct import distinct_values
from scoring.values.missing import without_markers
from scoring.values.numbers import as_floats, split_bounds
from scoring.values.times import read_times

UNREAD_TIMES = translatable("Times that can’t be read, which count as missing: %(count)s (lines %(lines)s).")

Reader = Callable[[list[str]], Sequence[Any] | np.ndarray]
"""Gives one result for each of a column's distinct values."""


def texts(column: pd.Series, respell: Reader = list) -> pd.Categorical:
    """The cells trimmed, with "" for a missing value, and then as `respell` writes them."""
    positions, values = distinct_values(column)
    return categories(positions, respell(without_markers(values)))


def ids(column: pd.Series) -> pd.Categorical:
    """The ids of patients or visits, with "" for a missing one."""
    return texts(column, plain_ids)


def codes(column: pd.Series, key: Callable[[str], str] = spelling_key) -> pd.Categorical:
    """Codes of any system, each in its usual spelling, with "" for a missing one."""
    positions, values = distinct_values(column)
    counts = np.bincount(positions, minlength=len(values)).tolist()
    return categories(positions, usual_spellings(without_markers(values, are_codes=True), counts, key))


def names(column: pd.Series) -> pd.Categorical:
    """The names of codes as `texts`, but for "Na", which is sodium."""
    positions, values = distinct_values(column)
    return categories(positions, without_markers(values, are_codes=True))


def results(column: pd.Series, name: str, table: Table) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's number, or NaN, and its bound, as of “<0.5”. `name` is the column's header in the `table`."""
    positions, values = distinct_values(column)
    limits, bounds = split_bounds(without_markers(values))
    return as_floats(limits, settle_decimal_mark({name: limits}, table))[positions], bounds[positions]


def times(column: pd.Series, name: str, table: Table, unit: int) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's time in `unit`s, or NaN, and which filled cells can't be read."""
    positions, written = distinct_values(column)
    values = without_markers(written)
    found = read_times(values, name, table, unit)
    return found[positions], (np.isnan(found) & np.array(list(map(bool, values)), bool))[positions]


def read_each(column: pd.Series, read: Reader) -> np.ndarray:
    """What `read` makes of each cell, once it is trimmed and has "" for a missing value."""
    positions, values = distinct_values(column)
    return np.asarray(read(without_markers(values)))[positions]


def categories(positions: np.ndarray, values: Sequence[str] | np.ndarray) -> pd.Categorical:
    """The value at each position, as sorted categories. Values may repeat."""
    merged, distinct = pd.factorize(pd.Index(values, dtype="str"), sort=True)
    narrow = merged.astype(np.min_scalar_type(-len(distinct) - 1))
    return pd.Categorical.from_codes(narrow[positions], distinct, validate=False)


def where(chosen: np.ndarray, column: pd.Categorical, other: pd.Categorical) -> pd.Categorical:
    """The column's cells in the `chosen` rows, and the other's elsewhere."""
    positions = np.where(chosen, column.codes, other.codes.astype(np.intp) + len(column.categories))
    return categories(positions, [*column.categories, *other.categories]).remove_unused_categories()


def first_filled(column: pd.Categorical, *others: pd.Categorical) -> pd.Categorical:
    """In each row, the first of these columns' cells that is not empty."""
    for other in others:
        column = where(np.asarray(column != ""), column, other)
    return column


def looked_up(keys: pd.Categorical, table: Mapping[str, str]) -> pd.Categorical:
    """Each key's text in the table, or ""."""
    return categories(keys.codes, [table.get(key, "") for key in keys.categories])


def as_text(numbers: np.ndarray, write: Callable[[float], str]) -> pd.Categorical:
    """Each number as `write` gives it, and "" for NaN."""
    positions, distinct = pd.factorize(numbers, use_na_sentinel=False)
    return categories(positions, ["" if np.isnan(number) else write(number) for number in distinct.tolist()])


def blank(length: int, text: str = "") -> pd.Categorical:
    """A column with the same text in every cell."""
    return pd.Categorical.from_codes(np.zeros(length, np.int8), pd.Index([text], dtype="str"))


def noted(sentence: str, lines: np.ndarray, most: int = LINES_NAMED, /, **values: str) -> Iterator[Message]:
    """A sentence with the `count` of these `lines`, if there are any. Earlier deliveries had their own notes."""
    lines = lines[lines != EARLIER_LINE]
    if len(lines):
        yield Message(sentence, count=len(lines), lines=named_lines(lines, most), **values)

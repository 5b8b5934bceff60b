"""A later file's cells, written so that they can share a column with those of the earlier files."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from scoring.values.cells import categories
from scoring.values.codes import spelling_key
from scoring.values.distinct import distinct_values

ReadColumn = Callable[[Sequence[str]], Sequence[str]]
"""Gives what each of a column's distinct values means. One value can decide how all the others are read."""


def respelled_ids(earlier: pd.Series, later: pd.Series) -> tuple[pd.Series, np.ndarray]:
    """The later ids as the earlier files wrote them, and which of them had lost or gained leading zeros.

    007 and 7 are one id unless either side has two ids that differ only in such zeros.
    """
    positions, values = distinct_values(later)
    written, known = pd.Series(values, dtype="str"), pd.Series(earlier.unique()).astype("str")
    is_unknown = pd.Index(known).get_indexer(written) < 0
    if not is_unknown.any():
        return later, np.zeros(len(later), bool)
    plain, plain_known = _plain_ids(written), _plain_ids(known)
    bare, bare_known = (ids.str.replace(r"^0+(\d+)$", r"\1", regex=True) for ids in (plain, plain_known))
    zeros_count = bare.nunique() < plain.nunique() or bare_known.nunique() < plain_known.nunique()
    keys, known_keys = (plain, plain_known) if zeros_count else (bare, bare_known)
    first = ~known_keys.duplicated()
    found = keys.map(pd.Series(known[first].array, known_keys[first])).astype("str")
    if width := _padded_width(plain_known, plain):
        found = found.fillna(plain.str.pad(width, fillchar="0").where(plain.str.isdecimal()))
    respelled = found.where(is_unknown).fillna(written)
    return _column(later, positions, respelled), (_plain_ids(respelled) != plain).to_numpy()[positions]


def _plain_ids(ids: pd.Series) -> pd.Series:
    return ids.str.strip().str.replace(r"^(\d+)[.,]0$", r"\1", regex=True)


def _padded_width(known: pd.Series, later: pd.Series) -> int:
    """The one width to which the known ids are filled with zeros, if the later ones have none. Otherwise 0."""
    digits = known[known.str.isdecimal()]
    widths = digits.str.len().unique()
    is_padded = len(widths) == 1 and digits.str.match(r"0\d").any()
    return int(widths[0]) if is_padded and not later.str.match(r"0\d").any() else 0


def in_one_notation(
    earlier: pd.Series,
    later: pd.Series,
    *,
    read_earlier: ReadColumn,
    read_later: ReadColumn,
    read: ReadColumn,
    unmistakable: ReadColumn = list,
) -> tuple[pd.Series, pd.Series]:
    """Both parts of a column, written so that `read` gives each cell of the whole the meaning that it has in its part.

    A later value takes the spelling of an earlier one that means the same, so that it counts as unchanged. A value
    that the whole would misread, such as 02/03/2020 beside dates in the other order, is written `unmistakable`.
    """
    (old_positions, old), (new_positions, new) = distinct_values(earlier), distinct_values(later)
    old_meanings, new_meanings = list(read_earlier(old)), list(read_later(new))
    spellings, pairs = dict(zip(old_meanings, old, strict=True)), set(zip(old, old_meanings, strict=True))
    respelled = [
        value if (value, meaning) in pairs else spellings.get(meaning, value)
        for value, meaning in zip(new, new_meanings, strict=True)
    ]
    values = _read_as(old + respelled, old_meanings + new_meanings, read, unmistakable)
    return (
        earlier if values[: len(old)] == old else _column(earlier, old_positions, values[: len(old)]),
        later if values[len(old) :] == new else _column(later, new_positions, values[len(old) :]),
    )


def _read_as(values: list[str], meanings: list[str], read: ReadColumn, unmistakable: ReadColumn) -> list[str]:
    """Rewrite misread values until none is left. Rewriting some can take away the proof of the others' notation."""
    safe = unmistakable(meanings)
    while True:
        distinct = list(dict.fromkeys(values))
        readings = dict(zip(distinct, read(distinct), strict=True))
        mended = [
            value if readings[value] == meaning else rewritten
            for value, meaning, rewritten in zip(values, meanings, safe, strict=True)
        ]
        if mended == values:
            return values
        values = mended


def _column(like: pd.Series, positions: np.ndarray, values: Sequence[str] | pd.Series) -> pd.Series:
    column = pd.Series(categories(positions, list(values)), like.index)
    return column if isinstance(like.dtype, pd.CategoricalDtype) else column.astype("str")


def in_earlier_spelling(earlier: pd.Series, later: pd.Series, old_keys: pd.Series, new_keys: pd.Series) -> pd.Series:
    """The later cells, each written as an earlier cell with the same key is. A key is what a cell means, or NaN."""
    first = (~old_keys.duplicated() & old_keys.notna()).to_numpy()
    spellings = pd.Series(earlier[first].astype("str").array, old_keys[first].array)
    found = new_keys.map(spellings).astype("str").fillna(later.astype("str"))
    return _column(later, *distinct_values(found))


def in_earlier_codes(earlier: pd.Series, later: pd.Series, key: Callable[[str], str] = spelling_key) -> pd.Series:
    """The later codes in the earlier files' spelling, so that E119 stays one code with E11.9."""
    positions, values = distinct_values(later)
    spellings = {key(value): value for value in distinct_values(earlier)[1]}
    return _column(later, positions, [spellings.get(key(value), value) for value in values])

"""Follows the entries of a visit into another delivery, where no id column names them."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import product, takewhile

import numpy as np
import pandas as pd

from scoring.visits.codes import code_key

PLACE = ["patient", "visit", "type"]
"""The columns that a corrected entry keeps."""

Codes = dict[int, str]
"""The `code_key` of each entry of one place, by row."""


def successors(earlier: pd.DataFrame, later: pd.DataFrame, rows: Collection[int]) -> dict[int, int]:
    """The later row of each of these earlier rows that has one. Both tables have the `PLACE` columns and `code`.

    An entry keeps its code if it can. Otherwise it has become one of the codes that are new in its visit and type.
    """
    places = earlier.iloc[list(rows)][PLACE].astype("str").drop_duplicates()
    before, after = _codes_by_place(earlier, places), _codes_by_place(later, places)
    found = dict(pair for place, codes in before.items() for pair in _paired(codes, after[place]))
    return {row: found[row] for row in rows if row in found}


def _codes_by_place(entries: pd.DataFrame, places: pd.DataFrame) -> defaultdict[tuple[str, ...], Codes]:
    rows = np.flatnonzero(entries["patient"].isin(places["patient"]))
    wanted = entries.iloc[rows].astype("str").assign(row=rows).merge(places)
    codes = defaultdict[tuple[str, ...], Codes](dict)
    for row, code, *place in wanted[["row", "code", *PLACE]].itertuples(index=False):
        codes[tuple(place)][row] = code_key(code)
    return codes


def _paired(before: Codes, after: Codes) -> Iterator[tuple[int, int]]:
    """Pair the rows of equal codes, and then the others, those whose codes begin most alike first."""
    rows_with, gone = defaultdict[str, list[int]](list), set()
    for row, code in after.items():
        rows_with[code].append(row)
    for row, code in before.items():
        if rows_with[code]:
            yield row, rows_with[code].pop(0)
        else:
            gone.add(row)
    new = {row for rows in rows_with.values() for row in rows}
    candidates = sorted((-_shared_start(before[old], after[row]), old, row) for old, row in product(gone, new))
    for _, old, row in candidates:
        if old in gone and row in new:
            gone.remove(old)
            new.remove(row)
            yield old, row


def _shared_start(code: str, other: str) -> int:
    return len(list(takewhile(bool, map(str.__eq__, code, other))))

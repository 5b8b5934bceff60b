"""Columns of long texts, such as notes. One can be most of a file, so it is worked on in pieces."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.extensions import ExtensionArray

from scoring.hashing import hash_texts
from scoring.reading.table import LONG_TEXT_BYTES

PIECE_BYTES = 4 * 2**20


def is_long(cells: pd.Series) -> bool:
    return isinstance(cells.array, pd.arrays.ArrowStringArray) and cells.nbytes > LONG_TEXT_BYTES * len(cells) > 0


def rows_in_a_piece(cells: pd.Series) -> int:
    return max(1, PIECE_BYTES * len(cells) // cells.nbytes)


def pieces(cells: pd.Series) -> list[slice]:
    """Runs of rows that are small enough to copy. A column that is not long is one."""
    return _runs(len(cells), cells) if is_long(cells) else [slice(None)]


def rewritten(cells: pd.Series, rewrite: Callable[[list[str]], list[str]]) -> ExtensionArray:
    parts = [pa.array(rewrite(cells.iloc[piece].tolist()), pa.large_string()) for piece in pieces(cells)]
    return pd.array(pa.chunked_array(parts), dtype="str")


def first_rows_and_counts(cells: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """Where each distinct text first stands, and how often it occurs. Texts are told apart by their hashes."""
    positions = pd.factorize(np.concatenate([hash_texts(cells.iloc[piece]) for piece in pieces(cells)]))[0]
    return np.unique(positions, return_index=True, return_counts=True)[1:]


def taken(cells: pd.Series, rows: np.ndarray) -> pd.Series:
    """The cells in these rows, under a new index. To take any, Arrow would first join all chunks of the column."""
    if not is_long(cells):
        return cells.iloc[rows].reset_index(drop=True)
    chunks = cells.array.__arrow_array__().chunks
    starts = np.cumsum([0, *map(len, chunks)])

    def take(rows: np.ndarray) -> pa.Array:
        distinct, places = np.unique(rows, return_inverse=True)
        by_chunk = zip(chunks, starts, np.split(distinct, np.searchsorted(distinct, starts[1:-1])), strict=False)
        return pa.concat_arrays([chunk.take(own - start) for chunk, start, own in by_chunk if len(own)]).take(places)

    parts = [take(rows[run]) for run in _runs(len(rows), cells)]
    return pd.Series(pa.chunked_array(parts, chunks[0].type), dtype="str", name=cells.name)


def _runs(length: int, cells: pd.Series) -> list[slice]:
    step = rows_in_a_piece(cells)
    return [slice(start, start + step) for start in range(0, length, step)]

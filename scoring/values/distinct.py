"""The distinct values of a column and the distinct rows of a matrix, so that each is worked on once."""

import numpy as np
import pandas as pd

UNSEEN = -1
"""The code of a value that a vocabulary lacks, and so the least code in a matrix."""


def distinct_values(column: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Each cell's position among the values that occur. Missing, in any spelling of pandas, is the value ""."""
    if isinstance(column.array, pd.arrays.ArrowStringArray):
        # Faster than the same through pandas, and much of FindFPOF's time is spent here.
        encoded = column.array.__arrow_array__().dictionary_encode(null_encoding="encode").combine_chunks()
        return encoded.indices.to_numpy(), [value or "" for value in encoded.dictionary.to_pylist()]
    if isinstance(column.array, pd.Categorical):
        # A wide table has hundreds of these, and pandas would build a new dtype for each.
        categories = np.append(column.array.categories.to_numpy(object), "")
        codes, kept = _by_first_appearance(column.array.codes, len(categories))
        return codes, list(map(str, categories[kept].tolist()))
    codes, values = pd.factorize(column, use_na_sentinel=False)
    return codes, ["" if gone else str(value) for value, gone in zip(values.tolist(), values.isna(), strict=True)]


def _by_first_appearance(codes: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """`pd.factorize` for codes below `count`, by a table, which is faster than hashing."""
    codes = codes.astype(np.intp)
    first = np.full(count, len(codes))
    np.minimum.at(first, codes, np.arange(len(codes)))
    kept = np.argsort(first)[: np.count_nonzero(first < len(codes))]
    positions = np.empty(count, np.intp)
    positions[kept] = np.arange(len(kept))
    return positions.take(codes), kept


def distinct_rows(codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The different rows of a matrix of codes, sorted, and each row's position among them."""
    keys, span = np.zeros(len(codes), np.int64), 1
    for column in codes.T:
        size = int(column.max(initial=0)) - UNSEEN + 1
        if span * size >= 2**62:
            keys, kept = pd.factorize(keys, sort=True)
            span = len(kept)
        keys *= size
        keys += column
        span *= size
    positions, kept = pd.factorize(keys, sort=True)
    examples = np.empty(len(kept), np.intp)
    examples[positions] = np.arange(len(codes))
    return codes[examples], positions

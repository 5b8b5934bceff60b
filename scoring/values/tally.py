"""How often each of a column's values occurs."""

import numpy as np
import pandas as pd

from scoring.values.long_texts import first_rows_and_counts, is_long, taken

SAMPLED_VALUES = 2000


def tally(cells: pd.Series) -> tuple[list[str], list[int], int]:
    """The values, or of very many a sample, with their counts, and the number of all values."""
    if is_long(cells):
        rows, counts = first_rows_and_counts(cells)
        chosen = _sampled(counts)
        return taken(cells, rows[chosen]).tolist(), counts[chosen].tolist(), len(counts)
    if isinstance(cells.array, pd.Categorical):
        # A wide table has thousands of these, and pandas would build an index and a series for each.
        values, counts = cells.array.categories, np.bincount(cells.array.codes[cells.array.codes >= 0])
    else:
        tally = cells.value_counts(sort=False)
        values, counts = tally.index, tally.to_numpy()
    present = np.flatnonzero(counts)
    chosen = present[_sampled(counts[present])]
    return values.array.take(chosen).tolist(), counts[chosen].tolist(), len(present)


def _sampled(counts: np.ndarray) -> np.ndarray:
    """The positions of the commonest values, and of others from all over."""
    if len(counts) <= SAMPLED_VALUES:
        return np.arange(len(counts))
    evenly = np.linspace(0, len(counts) - 1, SAMPLED_VALUES).astype(int)
    return np.union1d(evenly, np.argpartition(counts, -100)[-100:])

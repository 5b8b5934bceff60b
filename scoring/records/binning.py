"""Numbers in bins of equal count."""

import numpy as np

from scoring.records.encoding import finite_numbers


def binned(values: list[str], counts: np.ndarray, bins: int) -> list[str]:
    """Each value's bin, labelled by the least and greatest value in it. What is no number stays as it is.

    Equal numbers share a bin: the one in which the middle of their run falls.
    """
    numbers = finite_numbers(values)
    order = np.argsort(numbers)
    order = order[np.isfinite(numbers[order])]
    if len(order) <= bins:
        return values
    middles = np.cumsum(counts[order]) - counts[order] / 2
    bin_of = (middles * bins / counts[order].sum()).astype(int)
    labels = np.array(values, object)
    for members in np.split(order, np.flatnonzero(np.diff(bin_of)) + 1):
        low, high = values[members[0]], values[members[-1]]
        labels[members] = low if low == high else f"{low} – {high}" if low.startswith("-") else f"{low}–{high}"
    return list(labels)

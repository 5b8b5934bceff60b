"""Finds the few columns that tell something about each other, so that a wide table costs little more than a narrow."""

from collections.abc import Sequence

import numpy as np

from scoring.records.encoding import centred_ranks
from scoring.records.relations.variables import MISSING, Variables

COMPARISONS = 500_000_000
"""The wider a table, the fewer records are compared, down to `FEWEST_ROWS`."""
FEWEST_ROWS = 500
MOST_ROWS = 5_000
STANDARD_ERRORS = 4
"""A weaker association is no hint of a relation. Whatever passes is tested again, allowing for all candidates."""


def associations(sample: Variables, givens: Sequence[str], targets: Sequence[str]) -> np.ndarray:
    """For each given column and each target, how much likelier two records agree in it if they agree in the given.

    It is Goodman and Kruskal's tau, from 0 to 1, and 0 where chance could explain it. A column of numbers is sorted,
    and neighbours count as agreeing.
    """
    table = np.column_stack([sample[name].codes for name in targets])
    size = int(np.clip(COMPARISONS // (len(givens) * len(targets)), FEWEST_ROWS, MOST_ROWS))
    counts = [sample[name].counts for name in targets]
    chance = np.array([each @ (each - 1) / max(each.sum() * (each.sum() - 1), 1) for each in counts])
    taus = np.zeros((len(givens), len(targets)))
    for place, name in enumerate(givens):
        given = sample[name]
        is_code = given.reading.scale == "code"
        keys = np.where(given.codes == MISSING, np.nan, given.codes) if is_code else given.low
        rows = np.flatnonzero(~np.isnan(keys))[:size]
        rows = rows[np.argsort(keys[rows], kind="stable")]
        ordered = table[rows]
        is_filled = ordered != MISSING
        is_compared = is_filled[1:] & is_filled[:-1]
        if is_code:
            is_compared[np.diff(keys[rows]) != 0] = False
        pairs = column_counts(is_compared)
        excess = column_counts(is_compared & (ordered[1:] == ordered[:-1])) - pairs * chance
        # Neighbouring pairs share a record, so a rare value makes two disagreements at once.
        is_telling = excess > STANDARD_ERRORS * np.sqrt(pairs * chance * (1 - chance))
        taus[place] = np.where(is_telling, excess / np.maximum(pairs * (1 - chance), 1e-9), 0)
    return taus


def column_counts(flags: np.ndarray) -> np.ndarray:
    """`flags.sum(axis=0)`, several times as fast: bytes are added as they are, for as long as they cannot overflow."""
    counts, most = np.zeros(flags.shape[1]), np.iinfo(np.uint8).max
    for start in range(0, len(flags), most):
        counts += flags[start : start + most].view(np.uint8).sum(axis=0, dtype=np.uint8)
    return counts


def correlations(sample: Variables, names: Sequence[str]) -> np.ndarray:
    """The size of Spearman's correlation of each two columns, about, and 0 where chance could explain it."""
    numbers = [sample[name].take(slice(MOST_ROWS)).low for name in names]
    is_filled = (~np.isnan(numbers)).astype(np.float32).T
    centred = np.array(list(map(centred_ranks, numbers)), np.float32).T
    squares = (centred**2).T @ is_filled
    found = np.abs(centred.T @ centred) / np.sqrt(np.maximum(squares * squares.T, 1))
    np.fill_diagonal(found, 0)
    return np.where(found * np.sqrt(is_filled.T @ is_filled) > STANDARD_ERRORS, found.round(3), 0)


def strongest(strengths: np.ndarray, count: int) -> list[int]:
    """The positions of at most `count` strengths above 0, the greatest first."""
    return [place for place in np.argsort(-strengths, kind="stable")[:count].tolist() if strengths[place] > 0]

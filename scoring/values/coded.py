"""Columns as positions in a short list of values, so that each value, or combination of values, is read once."""

from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from scoring.values.distinct import distinct_rows, distinct_values


class Coded(NamedTuple):
    """A column as each record's position in a list of values."""

    codes: np.ndarray
    values: list[str]

    @classmethod
    def of(cls, cells: pd.Series) -> Self:
        codes, values = distinct_values(cells)
        return cls(codes.astype(_narrowest(values)), values)

    def each(self, read: Callable[[str], float]) -> np.ndarray:
        """The number that `read` makes of each record's value."""
        return np.array(list(map(read, self.values)), float)[self.codes]

    @property
    def known(self) -> np.ndarray:
        """Whether each record has a value."""
        return np.array(list(map(bool, self.values)), bool)[self.codes]

    def take(self, rows: np.ndarray) -> Self:
        """Some records, with only the values that they have."""
        codes, used = pd.factorize(self.codes[rows])
        return type(self)(codes.astype(self.codes.dtype), [self.values[code] for code in used.tolist()])

    def tolist(self) -> list[str]:
        return [self.values[code] for code in self.codes.tolist()]


def combine(read: Callable[..., str], *columns: Coded) -> Coded:
    """What `read` makes of each record's values in one or more columns."""
    varying = [column for column in columns if len(column.values) != 1] or [columns[0]]
    if len(varying) == 1:
        codes = varying[0].codes
        arguments = [c.values if c is varying[0] else c.values * len(varying[0].values) for c in columns]
    else:
        combinations, codes = distinct_rows(np.column_stack([column.codes for column in columns]))
        arguments = [
            [column.values[code] for code in found]
            for column, found in zip(columns, combinations.T.tolist(), strict=True)
        ]
    merged, distinct = pd.factorize(np.array(list(map(read, *arguments)), object))
    return Coded(merged.astype(_narrowest(values := distinct.tolist()))[codes], values)


def _narrowest(values: list[str]) -> np.dtype:
    return np.min_scalar_type(-len(values) - 1)

"""A frame of text as a matrix of small integers, which is what the detectors compute on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from scoring.messages import InputError
from scoring.values.distinct import UNSEEN, distinct_values


@dataclass(frozen=True)
class Vocabulary:
    """The sorted values of each column, so that codes do not depend on the order of rows."""

    values: dict[str, list[str]]

    @classmethod
    def learn(cls, data: pd.DataFrame) -> tuple[Self, np.ndarray]:
        """The vocabulary and the encoded table, from one pass over the text."""
        check_not_empty(data)
        known = {}
        encoded: np.ndarray = np.empty(data.shape, np.int16, order="F")
        for position, (name, column) in enumerate(columns_by_name(data).items()):
            codes, values = distinct_values(column)
            known[name] = sorted(set(values))
            if len(known[name]) > np.iinfo(encoded.dtype).max:
                encoded = encoded.astype(np.int32)
            _positions(values, known[name]).astype(encoded.dtype).take(codes, out=encoded[:, position], mode="clip")
        return cls(known), encoded

    @property
    def columns(self) -> list[str]:
        return list(self.values)

    @property
    def sizes(self) -> np.ndarray:
        return np.array([len(values) for values in self.values.values()])

    def encode(self, data: pd.DataFrame) -> np.ndarray:
        """One row for each record and one column for each variable; a value not seen in fitting is `UNSEEN`."""
        given = columns_by_name(data, needed=self.values)
        encoded = np.empty((len(data), len(self.values)), np.int32, order="F")
        for position, (name, known) in enumerate(self.values.items()):
            codes, values = distinct_values(given[name])
            _positions(values, known).take(codes, out=encoded[:, position], mode="clip")
        return encoded


def check_not_empty(data: pd.DataFrame) -> None:
    if data.empty:
        raise InputError("There is nothing to score: the table has no rows or no variables.")


def columns_by_name(data: pd.DataFrame, needed: Iterable[str] = ()) -> dict[str, pd.Series]:
    columns = {str(name): column for name, column in data.items()}
    if len(columns) < data.shape[1]:
        raise InputError("Two columns of the table have the same name. Rename one of them.")
    if absent := [name for name in needed if name not in columns]:
        raise InputError("The table lacks columns that the detector was fitted on: %(columns)s.", columns=absent)
    return columns


def finite_numbers(values: Sequence[str] | pd.Index) -> np.ndarray:
    """Each cleaned value as a number, or NaN."""
    numbers = pd.to_numeric(np.array(values, object), errors="coerce").astype(float)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def centred_ranks(numbers: np.ndarray) -> np.ndarray:
    """Each number's rank less the mean rank, and 0 for NaN. Equal numbers share the mean of their ranks."""
    is_known = ~np.isnan(numbers)
    _, positions, counts = np.unique(numbers[is_known], return_inverse=True, return_counts=True)
    ranks = np.zeros(len(numbers))
    ranks[is_known] = (np.cumsum(counts) - counts / 2 - len(positions) / 2)[positions]
    return ranks


def _positions(values: list[str], known: list[str]) -> np.ndarray:
    position = {value: code for code, value in enumerate(known)}
    return np.array([position.get(value, UNSEEN) for value in values], np.int32)

"""The records while they are being drawn: one array of integers a column."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

NO_NUMBER = -1
DATES = ("date_of_birth", "date_of_diagnosis", "date_of_last_contact", "date_of_death")
"""Held as `date.toordinal()`."""
NUMBERS = (
    *("age_at_diagnosis", "age_at_death", "year", "tumour_size_mm", "nodes_examined", "nodes_positive"),
    *("patient", "days_survived", *DATES),
)
CODES = (
    *("site", "sex", "icd10", "topography", "morphology", "grade", "laterality", "basis_of_diagnosis", "t_prefix", "t"),
    *("n_prefix", "n", "m_prefix", "m", "stage", "metastasis_site", "vital_status", "hospital"),
)


def parse_weights(weights: str) -> tuple[list[str], np.ndarray]:
    """The codes of "code:weight code:weight", and their probabilities."""
    codes, numbers = zip(*(entry.rsplit(":", 1) for entry in weights.split()), strict=True)
    chances = np.array(numbers, float)
    return list(codes), chances / chances.sum()


class Table(dict[str, np.ndarray]):
    """A column of codes holds positions in a vocabulary, which all columns and all parts of a table share."""

    def __init__(self, size: int, vocabulary: dict[str, int] | None = None) -> None:
        super().__init__({name: np.full(size, NO_NUMBER, np.int32) for name in NUMBERS})
        self.update({name: np.zeros(size, np.int16) for name in CODES})
        self.size = size
        self.vocabulary = vocabulary or {"": 0}

    def encode(self, codes: Sequence[str]) -> np.ndarray:
        return np.array([self.vocabulary.setdefault(code, len(self.vocabulary)) for code in codes], np.int16)

    def having(self, **codes: str) -> np.ndarray:
        """The records that hold, in each named column, one of the codes between bars."""
        found = np.ones(self.size, bool)
        for name, wanted in codes.items():
            positions = self.encode(wanted.split("|"))
            found &= np.bincount(positions, minlength=len(self.vocabulary)).astype(bool).take(self[name])
        return found

    def fill(self, rows: np.ndarray, rng: np.random.Generator, **weights: str) -> None:
        for name, table in weights.items():
            codes, chances = parse_weights(table)
            self[name][rows] = rng.choice(self.encode(codes), len(self[name][rows]), p=chances)

    def put(self, rows: np.ndarray, **values: str | int | np.ndarray) -> None:
        for name, value in values.items():
            self[name][rows] = self.encode([value])[0] if isinstance(value, str) else value

    def apply(self, function: Callable[..., Any], *names: str) -> np.ndarray:
        """`function` of each record's codes in the named columns, called once for each distinct combination.

        A result that is text comes back as its position in the vocabulary."""
        words = list(self.vocabulary)
        shape = (len(words),) * len(names)
        which, distinct = pd.factorize(np.ravel_multi_index([self[name] for name in names], shape))
        combinations = zip(*np.unravel_index(distinct, shape), strict=True)
        results = [function(*(words[position] for position in positions)) for positions in combinations]
        return (self.encode(results) if all(isinstance(r, str) for r in results) else np.array(results))[which]

    def take(self, rows: np.ndarray) -> "Table":
        taken = Table(len(rows), self.vocabulary)
        taken.update({name: values.take(rows) for name, values in self.items()})
        return taken

    def as_text(self, name: str) -> pd.Series:
        if name in CODES:
            return pd.Series(pd.array(list(self.vocabulary), dtype=str).take(self[name]))
        write = date.fromordinal if name in DATES else int
        which, distinct = pd.factorize(self[name])
        texts = ["" if number == NO_NUMBER else str(write(number)) for number in distinct.tolist()]
        return pd.Series(pd.array(texts, dtype=str).take(which))

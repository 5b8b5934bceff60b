"""The one table that every layout of visits is read into."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from scoring.hashing import hash_texts
from scoring.messages import InputError, translatable
from scoring.values.cells import blank

DIAGNOSIS, MEDICATION, LAB = "diagnosis", "medication", "lab"
FEMALE, MALE = "female", "male"
JUDGED = (DIAGNOSIS, MEDICATION)
TEXT_COLUMNS = ("patient", "visit", "type", "code", "label", "result", "source_code", "sex")
NUMBER_COLUMNS = ("day", "value", "age")
LARGEST_VISIT = 5_000
NOTHING_TO_SCORE = translatable(
    "There is nothing to score: no row is a diagnosis or a medication with a visit and a code."
)


@dataclass(frozen=True)
class Visits:
    """What the detectors take. Each row is a diagnosis, medication or lab result of a visit.

    `day` counts from any fixed date. A lab has a numeric `value`, a `result` in words, or neither.
    `source_code` is the ICD or ATC code behind a local `code`. `sex` is `FEMALE`, `MALE` or empty; `age` is in years.
    """

    rows: pd.DataFrame
    items: np.ndarray
    """The positions of the rows to score. The others are their context."""

    @classmethod
    def of(cls, frame: pd.DataFrame) -> Self:
        """Every diagnosis and medication of a frame with `patient`, `visit`, `type` and `code` is an item."""
        if absent := [name for name in TEXT_COLUMNS[:4] if name not in frame]:
            raise InputError("The table lacks these columns: %(columns)s.", columns=absent)
        rows = frame.reset_index(drop=True)
        rows = rows.assign(
            **{name: as_categories(rows[name]) if name in rows else blank(len(rows)) for name in TEXT_COLUMNS},
            **{name: rows[name].astype(float) if name in rows else np.nan for name in NUMBER_COLUMNS},
        )
        return cls(rows, np.flatnonzero(rows["type"].isin(JUDGED)))

    def __len__(self) -> int:
        return len(self.items)

    def check(self) -> None:
        if not len(self):
            raise InputError(NOTHING_TO_SCORE)
        if self.rows.groupby(["patient", "visit"], observed=True).size().max() > LARGEST_VISIT:
            raise InputError(
                "A visit has more than %(limit)s entries. Check that the visit column tells the visits apart.",
                limit=LARGEST_VISIT,
            )

    def take(self, positions: np.ndarray) -> Self:
        """These items, with all else that is known of their patients."""
        patients, items = self.rows["patient"].cat.codes, self.items[positions]
        kept = np.flatnonzero(patients.isin(pd.unique(patients.iloc[items])))
        return type(self)(self.rows.iloc[kept].reset_index(drop=True), np.searchsorted(kept, items))

    def column(self, name: str) -> pd.Series:
        """The items' cells."""
        return self.rows[name].iloc[self.items].reset_index(drop=True)


def as_categories(cells: pd.Series) -> pd.Series:
    if isinstance(cells.dtype, pd.CategoricalDtype) and cells.cat.categories.dtype == "str" and not cells.hasnans:
        return cells
    return cells.astype("str").fillna("").astype("category")


def hashed(cells: pd.Series) -> np.ndarray:
    """A 64-bit key for each cell of a categorical column, from its text alone."""
    return hash_texts(cells.cat.categories)[cells.cat.codes]


def code_labels(rows: pd.DataFrame) -> dict[tuple[str, str], str]:
    """The commonest label of each type and code."""
    counts = rows[rows["label"] != ""].groupby(["type", "code", "label"], observed=True).size()
    ranked = sorted(zip(counts.tolist(), counts.index.tolist(), strict=True))
    return {(kind, code): label for _, (kind, code, label) in ranked}

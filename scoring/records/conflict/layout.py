"""All scored columns side by side, with their levels and traits numbered across the table."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from scoring.records.conflict.columns import Codes, Numbers, Reading, Trait, column_of
from scoring.records.encoding import columns_by_name
from scoring.values.distinct import distinct_values

CODES_PER_TABLE = 12_000
CODES_PER_COLUMN = 30, 400
"""The columns share the table's codes evenly, within these bounds. Training time grows with the number of levels."""
CODES_PER_CONTEXT = 60


@dataclass(frozen=True)
class Layout:
    columns: dict[str, Codes | Numbers]
    context: tuple[str, ...] = ()
    """The columns that may explain a value, but are neither predicted nor blamed."""

    @classmethod
    def of(
        cls,
        data: pd.DataFrame,
        context: Collection[str] = (),
        readings: Mapping[str, Reading] | None = None,
        codes: int = CODES_PER_TABLE,
    ) -> Self:
        """The layout of a table. A single column can contradict nothing, so it makes an empty one."""
        most_codes = int(np.clip(codes // max(data.shape[1], 1), *CODES_PER_COLUMN))
        read = {
            name: column_of(
                column,
                min(most_codes, CODES_PER_CONTEXT) if name in context else most_codes,
                (readings or {}).get(name, "either"),
            )
            for name, column in columns_by_name(data).items()
        }
        scored = {name: column for name, column in read.items() if column}
        return cls(scored if len(scored) > 1 else {}, tuple(name for name in scored if name in context))

    @cached_property
    def names(self) -> list[str]:
        return list(self.columns)

    @cached_property
    def is_context(self) -> np.ndarray:
        return np.array([name in self.context for name in self.columns], bool)

    @cached_property
    def starts(self) -> np.ndarray:
        """Each column's first level, and then the number of levels."""
        return np.cumsum([0, *(column.size for column in self.columns.values())])

    @cached_property
    def blocks(self) -> list[slice]:
        return [slice(start, end) for start, end in zip(self.starts, self.starts[1:], strict=False)]

    @cached_property
    def traits(self) -> list[tuple[int, Trait]]:
        """Every trait with the position of its column."""
        return [(field, trait) for field, column in enumerate(self.columns.values()) for trait in column.traits()]

    @cached_property
    def trait_fields(self) -> np.ndarray:
        return np.array([field for field, _ in self.traits])

    @cached_property
    def true_of(self) -> sparse.csr_array:
        """Traits by levels, 1 where the trait is true of the level."""
        levels = [self.starts[field] + level for field, trait in self.traits for level in trait.levels]
        ends = np.cumsum([0, *(len(trait.levels) for _, trait in self.traits)])
        shape = (len(self.traits), self.starts[-1])
        return sparse.csr_array((np.ones(len(levels), np.float32), levels, ends), shape=shape)

    @cached_property
    def has_trait(self) -> sparse.csr_array:
        return self.true_of.T.tocsr()

    @cached_property
    def level_fields(self) -> np.ndarray:
        """The position of each level's column."""
        return np.repeat(np.arange(len(self.columns)), np.diff(self.starts))

    @cached_property
    def in_field(self) -> sparse.csr_array:
        """Columns by levels, 1 for the column's own."""
        return sparse.csr_array(
            (np.ones(len(self.level_fields), np.float32), np.arange(len(self.level_fields)), self.starts)
        )

    @cached_property
    def missing_levels(self) -> list[int]:
        return [self.starts[field] + trait.levels[0] for field, trait in self.traits if trait.kind == "missing"]

    @cached_property
    def near(self) -> sparse.csr_array:
        """Levels by levels, 1 for the level itself and for the ranges of numbers on either side of it."""
        has_next = np.zeros(self.starts[-1] - 1, np.float32)
        for start, column in zip(self.starts, self.columns.values(), strict=False):
            if isinstance(column, Numbers):
                has_next[start : start + len(column.lowest) - 1] = 1
        diagonals = [has_next, np.ones(len(has_next) + 1, np.float32), has_next]
        return sparse.diags_array(diagonals, offsets=[-1, 0, 1]).tocsr()

    @property
    def other_levels(self) -> np.ndarray:
        """Each column's level for values that are unseen, or too rare to have their own."""
        return self.starts[1:] - 1

    def levels_with(self, trait: int) -> np.ndarray:
        """For each level, whether the trait is true of it."""
        holds = np.zeros(self.starts[-1], bool)
        holds[self.true_of.indices[slice(*self.true_of.indptr[trait : trait + 2])]] = True
        return holds

    def count(self, levels: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        """How many of these cells hold each level."""
        return np.bincount(levels.ravel(), None if weights is None else weights.ravel(), self.starts[-1])

    def one_hot(self, levels: np.ndarray) -> sparse.csr_array:
        """Records by levels, 1 for each level that the record holds."""
        cells = np.ones(levels.size, np.float32), levels.ravel(), np.arange(len(levels) + 1) * levels.shape[1]
        return sparse.csr_array(cells, shape=(len(levels), self.starts[-1]), copy=True)

    def encode(self, data: pd.DataFrame) -> np.ndarray:
        """The level of each cell: records by columns."""
        levels = np.empty((len(data), len(self.columns)), np.int32)
        for field, encoded in enumerate(self.encode_columns(data)):
            levels[:, field] = encoded
        return levels

    def encode_columns(self, data: pd.DataFrame) -> Iterator[np.ndarray]:
        given = columns_by_name(data, needed=self.columns)
        for start, (name, column) in zip(self.starts, self.columns.items(), strict=False):
            codes, values = distinct_values(given[name])
            yield (start + column.levels(values))[codes]

"""One group of related columns, with its networks and the records that they learned from."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from scoring.progress import Progress
from scoring.records.conflict.ensemble import level_hashes, record_keys
from scoring.records.conflict.inputs import Inputs
from scoring.records.conflict.layout import Layout
from scoring.records.conflict.model import Evidence, Model
from scoring.records.conflict.training import Effort


class Judged(NamedTuple):
    """Some records as one group sees them."""

    levels: np.ndarray
    """The different ones."""
    evidence: Evidence
    positions: np.ndarray
    """Every record's position among them."""


@dataclass(frozen=True)
class Group:
    model: Model
    sample: np.ndarray
    is_sampled: bool

    @classmethod
    def fit(cls, variables: pd.DataFrame, layout: Layout, *, effort: Effort, seed: int, progress: Progress) -> Self:
        """Fit on a sample of the records, evenly spaced in the order of their hashes and not of the file."""
        sample = layout.encode(variables.iloc[evenly(np.argsort(keys_of(variables, layout, seed)), effort.records)])
        return cls(Model.fit(sample, layout, effort, seed, progress), sample, len(sample) < len(variables))

    @property
    def is_screened(self) -> bool:
        """Only in a large table is the time worth saving, and only with several rounds is there any to save."""
        return self.is_sampled and len(self.model.ensemble.rounds) > 1

    def judge(self, inputs: Inputs) -> Judged:
        layout = self.model.layout
        levels = layout.encode(inputs.variables.filter(items=layout.names))
        excused = levels.copy()
        for field, name in enumerate(layout.names):
            if name in inputs.excused:
                excused[inputs.excused[name], field] = layout.other_levels[field]
        keys = record_keys(levels, 0) + record_keys(excused, 1)
        _, first, positions = np.unique(keys, return_index=True, return_inverse=True)
        evidence = self.model.screened_evidence if self.is_screened else self.model.evidence
        return Judged(levels[first], evidence(levels[first], excused[first]), positions)


def keys_of(variables: pd.DataFrame, layout: Layout, seed: int) -> np.ndarray:
    """The `record_keys` of a table, with one column encoded at a time."""
    keys = np.zeros(len(variables), np.uint64)
    hashes = level_hashes(layout.starts[-1], seed)
    for levels in layout.encode_columns(variables):
        keys += hashes[levels]
    return keys


def evenly(rows: np.ndarray, most: int) -> np.ndarray:
    size = min(len(rows), most)
    return rows[np.arange(size) * len(rows) // size]

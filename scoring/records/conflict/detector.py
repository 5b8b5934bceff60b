from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from scoring.detector import Assessment, Explanation, OnePassDetector
from scoring.messages import Message, translatable
from scoring.progress import Progress, no_progress
from scoring.records.conflict.ensemble import record_keys
from scoring.records.conflict.layout import Layout
from scoring.records.conflict.model import Model
from scoring.records.conflict.reasons import Reasons

SAMPLE = 100_000
"""Fitting uses at most this many records, which bounds its time and the model's size."""
CELLS_AT_ONCE = 2_000_000


@dataclass(kw_only=True, eq=False)
class ConflictDetector(OnePassDetector):
    """Scores how much less likely a value is given the rest of its record than it usually is.

        conflict(field) = log mean P(value | rest, among its holders) − log P(value | rest) − doubt / 2
        score = softplus(worst conflict) + 0.45 · softplus(second worst)

    `doubt` is the collision entropy of the prediction. For a value that depends on nothing, the first term is
    log P(value), so rarity alone scores nothing. The method is this project's own: see docs/conflict.md.
    """

    name = "conflict"
    label = translatable("Conflict")
    description = translatable("Finds values that contradict the rest of their record, and says which.")
    version = 2
    quick = True
    takes: ClassVar[str] = "variables"

    def fit(self, data: pd.DataFrame, labels: pd.Series | None = None, *, progress: Progress = no_progress) -> Self:
        self.layout_ = Layout.of(data)
        self.sample_ = self._sample(data)
        self.is_sampled_ = len(self.sample_) < len(data)
        self.model_ = Model.fit(self.sample_, self.layout_, self.random_state, progress) if self.layout_.names else None
        progress(1)
        return self

    def anomaly_score(self, data: pd.DataFrame) -> np.ndarray:
        if not self.model_:
            return np.zeros(len(data))
        scores = [self.model_.evidence(distinct).scores[positions] for distinct, positions in self._distinct(data)]
        return np.concatenate(scores)

    def assess(self, data: pd.DataFrame) -> Assessment:
        if not self.model_:
            nothing = Explanation((), Message("No two columns vary, so no values can clash."))
            return Assessment(self.anomaly_score(data), [nothing], np.zeros(len(data), np.intp))
        reasons = Reasons(self.model_, self.sample_, sampled=self.is_sampled_)
        scores = []
        explanation_of = []
        explanations: list[Explanation] = []
        for distinct, positions in self._distinct(data):
            evidence = self.model_.evidence(distinct)
            scores.append(evidence.scores[positions])
            explanation_of.append(positions + len(explanations))
            explanations += reasons.explain(distinct, evidence)
        return Assessment(np.concatenate(scores), explanations, np.concatenate(explanation_of))

    def _sample(self, data: pd.DataFrame) -> np.ndarray:
        """The encoded records to fit on, evenly spaced in the order of their hashes and not of the file."""
        keys = np.concatenate([record_keys(levels, self.random_state) for levels in self._encoded(data)])
        size = min(len(data), SAMPLE)
        chosen = np.argsort(keys)[np.arange(size) * len(data) // size]
        return self.layout_.encode(data.iloc[chosen])

    def _encoded(self, data: pd.DataFrame) -> Iterator[np.ndarray]:
        rows = CELLS_AT_ONCE // max(len(self.layout_.names), 1)
        for start in range(0, max(len(data), 1), rows):
            yield self.layout_.encode(data.iloc[start : start + rows])

    def _distinct(self, data: pd.DataFrame) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Each chunk's different records, and every record's position among them."""
        for levels in self._encoded(data):
            _, first, positions = np.unique(record_keys(levels, 0), return_index=True, return_inverse=True)
            yield levels[first], positions

"""From the networks' predictions to a record's score, and to the field that is most likely at fault."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from scoring.progress import Progress
from scoring.records.conflict.ensemble import Ensemble, Predictions
from scoring.records.conflict.layout import Layout

DOUBT_WEIGHT = 0.5
MISSING_DISCOUNT = 4.0
"""A gap is more often incomplete than wrong."""
UNKNOWN_DISCOUNT = 100.0
"""Nothing is known of where an unseen value belongs, so it cannot be out of place."""
SECOND_FIELD_WEIGHT = 0.45
SUSPICIOUS_SHARE = 0.03
BLAMABLE_SHARE = 0.25
"""A field can be blamed if its conflict is at least this share of the record's worst."""
RATE_PRIOR = 300
"""A value's fault rate starts at that of its field, with the weight of this many records."""


class Judgement(NamedTuple):
    conflicts: np.ndarray
    """Records by fields, above 0."""
    blame: np.ndarray
    """Records by fields: the log-odds that this is the field at fault, apart from a constant."""

    @property
    def scores(self) -> np.ndarray:
        second, worst = np.partition(self.conflicts, -2, axis=1)[:, -2:].T
        return worst + SECOND_FIELD_WEIGHT * second


@dataclass(frozen=True)
class Model:
    layout: Layout
    ensemble: Ensemble
    log_shares: np.ndarray
    """For each level, log P(value)."""
    log_usual: np.ndarray
    """For each level, the log of the mean P(value | rest) among the records that hold it."""
    log_fault_rates: np.ndarray
    """For each level, the log of the share of its holders in which it is the fault."""

    @classmethod
    def fit(cls, sample: np.ndarray, layout: Layout, seed: int, progress: Progress) -> Self:
        counts = layout.count(sample)
        shares = (counts + 0.5) / (len(sample) + 0.5 * np.diff(layout.starts)[layout.level_fields])
        ensemble = Ensemble.fit(sample, layout, np.log(shares, dtype=np.float32), seed, progress)
        predicted = ensemble.predict(sample)
        usual = layout.count(sample, np.exp(predicted.log_chance)) / np.maximum(counts, 1)
        model = cls(layout, ensemble, np.log(layout.near @ shares), np.log(usual + 1e-30), np.zeros(len(counts)))
        return replace(model, log_fault_rates=_log_fault_rates(model.weigh(sample, predicted), sample, layout))

    def judge(self, levels: np.ndarray) -> Judgement:
        return self.weigh(levels, self.ensemble.predict(levels))

    def weigh(self, levels: np.ndarray, predicted: Predictions) -> Judgement:
        discount = np.zeros(len(self.log_shares))
        discount[self.layout.missing_levels] = MISSING_DISCOUNT
        discount[self.layout.other_levels] = UNKNOWN_DISCOUNT
        surprise = -predicted.log_chance - DOUBT_WEIGHT * predicted.doubt - discount[levels]
        conflicts = surprise + self.log_usual[levels]
        blame = surprise + self.log_shares[levels] + self.log_fault_rates[levels]
        worst = conflicts.max(axis=1, keepdims=True)
        blame[conflicts < np.minimum(worst, BLAMABLE_SHARE * worst)] = -np.inf
        return Judgement(np.logaddexp(0, conflicts), blame)


def _log_fault_rates(judged: Judgement, sample: np.ndarray, layout: Layout) -> np.ndarray:
    """Where two values clash only with each other, blame the one that is more often in trouble. Estimated by EM."""
    suspicious = np.argsort(-judged.scores, kind="stable")[: int(SUSPICIOUS_SHARE * len(sample))]
    levels, blame, holders = sample[suspicious], judged.blame[suspicious], layout.count(sample)
    odds, rates = np.exp(blame - blame.max(axis=1, keepdims=True)), np.ones(len(holders))
    for _ in range(20):
        faults = odds * rates[levels]
        faults /= faults.sum(axis=1, keepdims=True)
        field_rates = (faults.sum(axis=0) + 1) / len(sample)
        rates = (layout.count(levels, faults) + RATE_PRIOR * field_rates[layout.level_fields]) / (holders + RATE_PRIOR)
    return np.log(rates)

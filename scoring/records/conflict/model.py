"""From the networks' predictions to a record's score, and to the field that is most likely at fault."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from scoring.progress import Progress
from scoring.records.conflict.ensemble import Ensemble, Predictions
from scoring.records.conflict.implications import implications, is_implied
from scoring.records.conflict.layout import Layout
from scoring.records.conflict.training import Effort

DOUBT_WEIGHT = 0.5
"""Where the rest of the record leaves many values open, an unlikely one says less."""
MISSING_DISCOUNT = 4.0
"""A gap is more often incomplete than wrong."""
UNKNOWN_DISCOUNT = 100.0
"""Nothing is known of where an unseen value belongs, so it cannot be out of place."""
SECOND_FIELD_WEIGHT = 0.45
"""Below 1, since one wrong value also makes the values that depend on it look wrong."""
SUSPICIOUS_SHARE = 0.03
"""The values' fault rates are estimated from this share of the records, those with the highest scores."""
EM_ITERATIONS = 20
BLAMABLE_SHARE = 0.25
"""A field can be blamed if its conflict is at least this share of the record's worst."""
PRIOR_RECORDS = 300
"""A value's fault rate starts at that of its field, with the weight of this many records."""
SLIGHT = 1.5
"""A lesser conflict is within what sound records show, and needs neither an excuse nor counts."""
PLAINLY_SOUND = 2.5
"""About one record in eight scores more."""
EXCUSED_SHARE = 0.4
"""This much of a conflict stays where the value is rare but right, since a slip can give the same record."""


class Evidence(NamedTuple):
    conflicts: np.ndarray
    """The softplus of each conflict, as records by fields."""
    blame: np.ndarray
    """The log-odds that a field is the one at fault, apart from a constant, as records by fields."""
    is_excused: np.ndarray
    """For each record, whether its worst conflict comes from a value that is rare but right."""

    @property
    def scores(self) -> np.ndarray:
        second, worst = np.partition(self.conflicts, -2, axis=1)[:, -2:].T
        return worst + SECOND_FIELD_WEIGHT * second


@dataclass(frozen=True)
class Model:
    layout: Layout
    ensemble: Ensemble
    implied: sparse.csr_array
    log_shares: np.ndarray
    """For each level, log P(value)."""
    log_usual: np.ndarray
    """For each level, the log of the mean P(value | rest) among the records that hold it."""
    log_fault_rates: np.ndarray
    """For each level, the log of the share of its holders in which it is the fault."""
    least_counted: float = SLIGHT
    """A reason seeks no counts for a lesser conflict."""

    @classmethod
    def fit(cls, sample: np.ndarray, layout: Layout, effort: Effort, seed: int, progress: Progress) -> Self:
        counts = layout.count(sample)
        shares = (counts + 0.5) / (len(sample) + 0.5 * np.diff(layout.starts)[layout.level_fields])
        ensemble = Ensemble.fit(sample, layout, np.log(shares, dtype=np.float32), effort, seed, progress)
        predicted = ensemble.predict(sample)
        usual = layout.count(sample, np.exp(predicted.log_probability)) / np.maximum(counts, 1)
        model = cls(
            layout,
            ensemble,
            implications(sample, layout),
            log_shares=np.log(layout.near @ shares),
            log_usual=np.log(usual + 1e-30),
            log_fault_rates=np.zeros(len(counts)),
        )
        evidence = model._evidence_from(sample, predicted)
        worst = evidence.conflicts.max(axis=1)
        least_counted = max(SLIGHT, float(np.quantile(worst, 1 - effort.counted_share(len(sample)))))
        return replace(model, log_fault_rates=_log_fault_rates(evidence, sample, layout), least_counted=least_counted)

    def evidence(self, levels: np.ndarray, excused: np.ndarray) -> Evidence:
        """`excused` is the levels again, with unknown for each value that is rare but right.

        A conflict counts in full only as far as it remains without those values.
        """
        evidence = self._evidence_from(levels, self.ensemble.predict(levels))
        rows = np.flatnonzero((levels != excused).any(axis=1) & (evidence.conflicts.max(axis=1) > SLIGHT))
        remaining = self._evidence_from(excused[rows], self.ensemble.predict(excused[rows]))
        whole = evidence.conflicts[rows]
        evidence.conflicts[rows] = np.clip(remaining.conflicts, np.maximum(EXCUSED_SHARE * whole, SLIGHT), whole)
        lies_elsewhere = np.minimum(remaining.conflicts, whole).max(axis=1) > EXCUSED_SHARE * whole.max(axis=1)
        evidence.blame[rows[lies_elsewhere]] = remaining.blame[lies_elsewhere]
        evidence.is_excused[rows[~lies_elsewhere]] = True
        return evidence

    def screened_evidence(self, levels: np.ndarray, excused: np.ndarray) -> Evidence:
        """As `evidence`, but a record that one network finds plainly sound is put to no other."""
        rough = self._evidence_from(levels, self.ensemble.predict_roughly(levels))
        rows = np.flatnonzero(rough.scores > PLAINLY_SOUND)
        for whole, part in zip(rough, self.evidence(levels[rows], excused[rows]), strict=True):
            whole[rows] = part
        return rough

    def _evidence_from(self, levels: np.ndarray, predicted: Predictions) -> Evidence:
        discount = np.zeros(len(self.log_shares))
        discount[self.layout.missing_levels] = MISSING_DISCOUNT
        discount[self.layout.other_levels] = UNKNOWN_DISCOUNT
        discount[self.layout.is_context[self.layout.level_fields]] = np.inf
        log_probability = np.where(is_implied(levels, self.implied, self.layout), 0, predicted.log_probability)
        surprise = -log_probability - DOUBT_WEIGHT * predicted.doubt - discount[levels]
        conflicts = surprise + self.log_usual[levels]
        blame = surprise + self.log_shares[levels] + self.log_fault_rates[levels]
        worst = conflicts.max(axis=1, keepdims=True)
        blame[conflicts < np.minimum(worst, BLAMABLE_SHARE * worst)] = -np.inf
        return Evidence(np.logaddexp(0, conflicts), blame, np.zeros(len(levels), bool))


def _log_fault_rates(evidence: Evidence, sample: np.ndarray, layout: Layout) -> np.ndarray:
    """Estimate each level's fault rate by EM. It decides the blame where two values clash only with each other."""
    suspicious = np.argsort(-evidence.scores, kind="stable")[: int(SUSPICIOUS_SHARE * len(sample))]
    levels = sample[suspicious]
    blame = evidence.blame[suspicious]
    odds = np.exp(blame - blame.max(axis=1, keepdims=True))
    holders = layout.count(sample)
    rates = np.ones(len(holders))
    for _ in range(EM_ITERATIONS):
        faults = odds * rates[levels]
        faults /= faults.sum(axis=1, keepdims=True)
        field_rates = (faults.sum(axis=0) + 1) / len(sample)
        rates = (layout.count(levels, faults) + PRIOR_RECORDS * field_rates[layout.level_fields]) / (
            holders + PRIOR_RECORDS
        )
    return np.log(rates)

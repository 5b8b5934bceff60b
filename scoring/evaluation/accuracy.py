"""How well a ranking sorts the random sample, when its k most suspicious decided draws are flagged."""

from dataclasses import dataclass

import numpy as np

from scoring.evaluation.intervals import Share
from scoring.evaluation.sample import Sample


@dataclass(frozen=True)
class Accuracy:
    sensitivity: Share
    specificity: Share
    precision: Share


@dataclass(frozen=True)
class Curves:
    """Accuracy at every k: entry i is for k = i + 1.

    Sensitivity is None without a finding, and specificity without a clear draw.
    """

    sensitivity: np.ndarray | None
    specificity: np.ndarray | None
    precision: np.ndarray


def accuracy_at(random: Sample, ranks: np.ndarray, k: int) -> Accuracy:
    """Sensitivity, specificity and precision with their intervals, when the top k are flagged."""
    flagged = np.zeros(len(random), dtype=bool)
    flagged[_decided_by_rank(random, ranks)[:k]] = True
    weights = random.decided_weights
    return Accuracy(
        sensitivity=random.share(flagged, weights * random.findings),
        specificity=random.share(~flagged, weights * ~random.findings),
        precision=random.share(random.findings, weights * flagged),
    )


def accuracy_curves(random: Sample, ranks: np.ndarray) -> Curves:
    """Weighted sensitivity, specificity and precision at every k."""
    # Loading scikit-learn with this module would delay the first page.
    from sklearn.metrics import confusion_matrix_at_thresholds

    order = _decided_by_rank(random, ranks)
    if not len(order):
        return Curves(sensitivity=None, specificity=None, precision=np.empty(0))
    findings = random.findings[order]
    true_negatives, false_positives, false_negatives, true_positives, _thresholds = confusion_matrix_at_thresholds(
        findings, -np.arange(len(order)), pos_label=True, sample_weight=random.decided_weights[order]
    )
    return Curves(
        sensitivity=true_positives / (true_positives + false_negatives) if findings.any() else None,
        specificity=None if findings.all() else true_negatives / (true_negatives + false_positives),
        precision=true_positives / (true_positives + false_positives),
    )


def _decided_by_rank(random: Sample, ranks: np.ndarray) -> np.ndarray:
    """The positions of the decided draws, most suspicious first."""
    order = np.argsort(ranks, kind="stable")
    return order[random.decided[order]]

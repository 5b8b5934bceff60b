"""How well statuses were read, against the true ones.

scikit-learn is imported where it is used, since loading it would delay every command and the first page.
"""

from typing import NamedTuple

import numpy as np

from scoring.reports.statuses import STATUSES


def confusion(true: np.ndarray, read: np.ndarray) -> np.ndarray:
    """The confusion table: a row for each true status, and a column for each status read."""
    from sklearn.metrics import confusion_matrix

    if not len(true):
        return np.zeros((len(STATUSES), len(STATUSES)), int)
    return confusion_matrix(true, read, labels=STATUSES)


def class_f1(true: np.ndarray, read: np.ndarray, weights: np.ndarray | None = None) -> list[float | None]:
    """The F1 score of each status, or None for one that was neither true nor read."""
    from sklearn.metrics import f1_score

    if not len(true):
        return [None] * len(STATUSES)
    scores = f1_score(true, read, labels=STATUSES, average=None, sample_weight=weights, zero_division=np.nan)
    return [None if np.isnan(score) else float(score) for score in scores]


def weighted_f1(true: np.ndarray, read: np.ndarray, weights: np.ndarray | None = None) -> float | None:
    """The mean F1 score, in which each status counts by how often it is true."""
    from sklearn.metrics import f1_score

    if not len(true):
        return None
    return float(f1_score(true, read, labels=STATUSES, average="weighted", sample_weight=weights, zero_division=0))


class Roc(NamedTuple):
    false_alarms: np.ndarray
    hits: np.ndarray
    area: float


def roc(is_positive: np.ndarray, probability: np.ndarray, weights: np.ndarray | None = None) -> Roc | None:
    """The ROC curve and the area under it, or None unless both classes occur."""
    from sklearn.metrics import auc, roc_curve

    if is_positive.all() or not is_positive.any():
        return None
    false_alarms, hits, _thresholds = roc_curve(
        is_positive, probability, sample_weight=weights, drop_intermediate=False
    )
    return Roc(false_alarms, hits, float(auc(false_alarms, hits)))


def review_curve(right: np.ndarray, order_by: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The share sent to review, lowest `order_by` first, and the share that is right once experts have mended those.

    Equal values are sent together.
    """
    steps = np.unique(order_by, return_inverse=True)[1]
    sent, mended = (
        np.append(0, np.bincount(steps, each).cumsum()) / weights.sum() for each in (weights, weights * ~right)
    )
    return sent, 1 - mended[-1] + mended

"""How well statuses were read, against the true ones."""

from typing import NamedTuple

import numpy as np

from scoring.reports.statuses import STATUSES


def confusion(true: np.ndarray, read: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """By true status and status read."""
    is_true, is_read = (np.asarray(each, object)[:, None] == np.array(STATUSES, object) for each in (true, read))
    return (is_true.T * (1 if weights is None else weights)) @ is_read.astype(int)


def class_f1(counts: np.ndarray) -> list[float | None]:
    """None for a status that was neither true nor read."""
    totals = counts.sum(axis=0) + counts.sum(axis=1)
    return [float(2 * right / total) if total else None for right, total in zip(np.diag(counts), totals, strict=True)]


def weighted_f1(counts: np.ndarray) -> float | None:
    """Each status counts by how often it is true."""
    support = counts.sum(axis=1)
    return float(np.average([f1 or 0 for f1 in class_f1(counts)], weights=support)) if support.any() else None


class Roc(NamedTuple):
    false_alarms: np.ndarray
    hits: np.ndarray
    area: float


def roc(is_positive: np.ndarray, probability: np.ndarray, weights: np.ndarray | int = 1) -> Roc | None:
    """Counted here, since importing scikit-learn would take a page most of a second."""
    if is_positive.all() or not is_positive.any():
        return None
    steps = np.unique(-probability, return_inverse=True)[1]
    false_alarms, hits = (
        np.append(0, np.bincount(steps, each).cumsum()) / each.sum()
        for each in (weights * ~is_positive, weights * is_positive)
    )
    return Roc(false_alarms, hits, float(np.trapezoid(hits, false_alarms)))


def review_curve(right: np.ndarray, order_by: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The share sent to review, lowest `order_by` first, and the share that is right once experts have mended those.

    Equal values are sent together.
    """
    steps = np.unique(order_by, return_inverse=True)[1]
    sent, mended = (
        np.append(0, np.bincount(steps, each).cumsum()) / weights.sum() for each in (weights, weights * ~right)
    )
    return sent, 1 - mended[-1] + mended

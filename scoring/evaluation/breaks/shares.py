"""Shares on the angular scale, arcsin √p, where chance gives each the variance 1 / 4n whatever its size."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import xlogy

LEAST_ANGLE = 0.1
"""Cohen's small effect, h = 0.2: 50% against 60%, or 5% against 10%. Less may be certain, and still not matter."""
LEAST_SHARE = 0.02
LEAST_RECORDS = 10
SMOOTH_COUNT = 5
"""From this expected count on, a share's angle is about normal."""

_CLIPPED_AT = 2.5**2
_MEAN_OF_CLIPPED = 0.9776
"""The mean of a squared standard normal value that is clipped at `_CLIPPED_AT`."""


def angle(count: ArrayLike, total: ArrayLike) -> np.ndarray:
    return np.arcsin(np.sqrt(np.divide(count, np.maximum(total, 1e-9)).clip(0, 1)))


def chance_variance(total: ArrayLike) -> np.ndarray:
    return 1 / (4 * np.maximum(total, 1e-9))


def matters(before: np.ndarray, after: np.ndarray, records: np.ndarray) -> np.ndarray:
    """Whether two shares differ enough to spoil a statistic."""
    difference = np.abs(after - before)
    is_wide = np.abs(angle(after, 1) - angle(before, 1)) >= LEAST_ANGLE
    return is_wide & (difference >= LEAST_SHARE) & (difference * records >= LEAST_RECORDS)


def deviance(count: np.ndarray, total: np.ndarray, share: np.ndarray) -> np.ndarray:
    """The binomial deviance of counts from a share: the square of a z that holds for few records too."""
    share = share.clip(1e-9, 1 - 1e-9)
    size, rest = np.maximum(total, 1e-9), total - count
    return 2 * (xlogy(count, count / size / share) + xlogy(rest, rest / size / (1 - share))).clip(0)


def extra_variance(differences: np.ndarray, variances: np.ndarray) -> float:
    """The variance beyond chance, as a random effect. Huber's clipping keeps the breaks themselves out of it."""
    if not len(differences):
        return 0.0
    candidates = np.r_[0, np.geomspace(1e-6, 1, 120)][:, None]
    spread = np.minimum(differences**2 / (variances + candidates), _CLIPPED_AT).mean(1)
    return float(candidates[np.argmax(np.r_[spread[:-1], 0] <= _MEAN_OF_CLIPPED), 0])

"""Platt scaling: makes a confidence of 0.9 right nine times in ten."""

from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit, logit

MOST_CONFIDENT = 0.995
"""No reading is called certain."""
PRIOR_WEIGHT = 2.0
"""The prior pulls towards changing nothing, so that a few answers, all right, prove no certainty."""
_UNCHANGED = np.array([1.0, 0.0])


class Scaling(NamedTuple):
    slope: float
    offset: float

    @classmethod
    def fit(cls, confidence: np.ndarray, right: np.ndarray, weights: np.ndarray) -> Self:
        from scipy.optimize import minimize

        inputs = np.column_stack([_log_odds(confidence), np.ones(len(confidence))])

        def loss(line: np.ndarray) -> tuple[float, np.ndarray]:
            odds = inputs @ line
            pull = line - _UNCHANGED
            value = weights @ (np.logaddexp(0, odds) - right * odds) + PRIOR_WEIGHT * pull @ pull / 2
            return value, inputs.T @ (weights * (expit(odds) - right)) + PRIOR_WEIGHT * pull

        return cls(*minimize(loss, _UNCHANGED, jac=True, bounds=[(0.05, None), (None, None)]).x.tolist())

    def applied(self, confidence: np.ndarray) -> np.ndarray:
        return MOST_CONFIDENT * expit(self.slope * _log_odds(confidence) + self.offset)


def _log_odds(confidence: np.ndarray) -> np.ndarray:
    return logit(confidence.clip(1e-4, 1 - 1e-4))

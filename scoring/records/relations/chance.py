"""Tells a relation from a coincidence, allowing for the number of candidates that were tried."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import rel_entr

GAIN = 10
"""A relation has at most a tenth of the exceptions that unrelated columns would have."""
FALSE_ALARMS = 0.001
"""The chance that a table of unrelated columns gives any relation of one form."""


def evidence(exceptions: ArrayLike, trials: ArrayLike, chance: ArrayLike, gain: float = GAIN) -> np.ndarray:
    """Minus the log of Chernoff's bound on the probability of so few exceptions, if each trial has this `chance`.

    It is 0 where the exceptions are not `gain` times rarer than by chance.
    """
    trials = np.asarray(trials, float)
    chance = np.minimum(chance, trials / (trials + 1))
    rate = np.asarray(exceptions) / np.maximum(trials, 1)
    divergence = rel_entr(rate, chance) + rel_entr(1 - rate, 1 - chance)
    return trials * np.where(rate * gain <= chance, divergence, 0)


def evidence_needed(candidates: float) -> float:
    """Bonferroni's correction."""
    return math.log(max(candidates, 1) / FALSE_ALARMS)


def log_odds(records: ArrayLike, exceptions: ArrayLike) -> np.ndarray:
    """The log-odds that a record keeps to a relation. Where none has broken it yet, a new record may be the first."""
    return np.log(np.maximum(np.subtract(records, exceptions), 1) / np.maximum(exceptions, 1))

"""One measure's model, and what it makes of each value."""

import re
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from scoring.observations.measures import FEWEST_VALUES, has_common_zero, numbers_in, text_at, words_at
from scoring.observations.robust.limits import Limits, Sample
from scoring.observations.robust.neighbours import NONE, Runs
from scoring.observations.robust.slips import Slip, likely_slips

SPIKE = 7.0
"""A jump of this many ordinary changes is a flag. Nine in ten of a measure's changes stay below its ordinary one."""
SPIKE_WITH_A_SLIP = 4.0
"""A smaller jump is enough where a slip of the unit or the decimal point explains it."""
GRADUAL = 2.0
"""A value past a limit is believed if the patient has another within this many ordinary changes."""

_FURTHEST_FOR_THE_SICK = 1.5
"""From this excess on, a value is flagged however gradually it came."""
_BELIEVED_EXCESS = 0.8
"""A value that is believed stays near the top of the ranking, but is no flag."""
_PLACEHOLDER_EXCESS = 3
"""A placeholder is a flag even where it lies inside the limits."""
_NEAR_ZERO = 1 / 8
"""Beside a believable value below this share of the median, 0 is a result, as for neutrophils in aplasia."""
_BODY_SIZE = re.compile(r"weight|gewicht|height|length|größe|groesse|circumference|umfang|\b(?:wt|ht|bsa)\b", re.I)
_CHILD_AGE = 12
"""Up to this age a body may be far smaller than any adult's."""
_SHARED_BOUND = 3
"""A bound such as "<0.5" that this many patients have is the limit of an assay."""


class Evidence(NamedTuple):
    """What a measure's model finds in each run."""

    scores: np.ndarray
    excess: np.ndarray
    """Over 1 where the distribution alone flags the value."""
    placeholder: np.ndarray
    spike: np.ndarray
    """Over 1 where its neighbours alone do."""
    gradual: np.ndarray
    """The value is past a limit, but the patient's values lead up to it."""
    of_a_child: np.ndarray
    """The value is below the limit, but measures the size of a child."""
    first: np.ndarray
    second: np.ndarray
    """The neighbouring values, or NaN."""


@dataclass(frozen=True)
class Model:
    limits: Limits
    change: float
    """The ordinary change, on the scale of logarithms. It is infinite where too few patients have a series."""
    slips: list[Slip]
    assay_limits: np.ndarray
    """The numbers in results such as "<0.5" that several patients have."""
    common_zero: bool
    """Whether 0 is so common that it is a state, such as "off", which says nothing about the values around it."""
    is_body_size: bool

    @classmethod
    def of(cls, observations: pd.DataFrame) -> Self:
        runs = Runs.of(observations)
        exact = runs.bounds == 0
        sample = _sample(runs, exact if exact.sum() >= FEWEST_VALUES / 2 else np.ones_like(exact))
        limits = Limits.of(sample, in_percent=text_at(observations, "unit", 0) == "%")
        bounded = _sample(runs, ~exact)
        assay_limits = bounded.values[bounded.weights >= _SHARED_BOUND]
        slips = likely_slips(words_at(observations, 0), limits.usual)
        common_zero = has_common_zero(numbers_in(observations, "value"))
        is_body_size = bool(_BODY_SIZE.search(words_at(observations, 0)))
        return cls(limits, _ordinary_change(runs, limits, slips), slips, assay_limits, common_zero, is_body_size)

    def evidence(self, runs: Runs) -> Evidence:
        limits = self.limits
        is_off = (runs.values == 0) & self.common_zero
        exact = (runs.bounds == 0) & ~is_off
        placeholder = limits.is_placeholder(runs.values) & exact
        excess = np.maximum(limits.excess(runs.values), _PLACEHOLDER_EXCESS * placeholder)
        # "<5" can be too low but never too high, a common 0 is neither, and many patients have an assay's limit.
        points_outwards = runs.bounds * (runs.values - limits.median) > 0
        excess[~exact & (~points_outwards | np.isin(runs.values, self.assay_limits))] = 0

        neighbours = runs.neighbours(trusted=exact & (excess < 1))
        first, second = (np.where(neighbour == NONE, np.nan, runs.values[neighbour]) for neighbour in neighbours)
        nearest = np.fmin(self.changes(runs.values, first), self.changes(runs.values, second))
        gradual = (excess >= 1) & (excess < _FURTHEST_FOR_THE_SICK) & (nearest <= GRADUAL) & np.isfinite(self.change)
        gradual |= (excess >= 1) & (runs.values == 0) & (np.fmin(first, second) < _NEAR_ZERO * limits.median)
        is_small = (excess >= 1) & (runs.values > 0) & (runs.values < limits.median) & ~placeholder
        of_a_child = is_small & (runs.ages >= 0) & (runs.ages <= _CHILD_AGE) & self.is_body_size
        excess = np.where(gradual | of_a_child, _BELIEVED_EXCESS, excess)

        support = sum(np.where(neighbour == NONE, 0, runs.lengths[neighbour]) for neighbour in neighbours)
        # Of two values that disagree, only the rarer one is suspect.
        outnumbered = (support > runs.lengths) | ((support == runs.lengths) & (excess > 2 * excess[neighbours[0]]))
        between = (runs.values - first) * (runs.values - second) < 0
        spike = self._spikes(runs.values, first, second, np.where(exact & outnumbered & ~between, nearest, 0))
        # On the scale of logarithms even a hundredfold value is not far past its limit.
        multiples = runs.values / limits.ends[1] if limits.ends[1] > 0 else 0
        scores = np.maximum(
            np.where(excess < 1, excess, 1 + np.log(np.clip(np.maximum(excess, multiples), 1, 1e4))),
            np.where(spike < 1, spike, 1.5 - 0.5 / np.maximum(spike, 1)),
        )
        return Evidence(scores, excess, placeholder, spike, gradual, of_a_child, first, second)

    def changes(self, values: np.ndarray, others: np.ndarray) -> np.ndarray:
        """The distance between values, in ordinary changes, less what rounding can explain."""
        closer = values + np.clip(others - values, -self.limits.step, self.limits.step)
        return np.abs(self.limits.logs(closer) - self.limits.logs(others)) / self.change

    def best_slips(self, values: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """The position of the slip whose undoing brings each value closest to its neighbours, or `NONE`."""
        undone = np.array([slip.undone(values) for slip in self.slips])
        misses = np.fmin(self.changes(undone, first), self.changes(undone, second))
        return np.where(misses.min(axis=0) <= 1, misses.argmin(axis=0), NONE)

    def _spikes(self, values: np.ndarray, first: np.ndarray, second: np.ndarray, jumps: np.ndarray) -> np.ndarray:
        spikes = np.nan_to_num(jumps) / SPIKE
        large = np.flatnonzero(jumps >= SPIKE_WITH_A_SLIP / 2)
        slipped = large[self.best_slips(values[large], first[large], second[large]) != NONE]
        spikes[slipped] = jumps[slipped] / SPIKE_WITH_A_SLIP
        # A single neighbour, or two that disagree, are weaker evidence.
        disagreement = np.nan_to_num(self.changes(first, second), nan=2)
        return spikes / (1 + 0.25 * np.maximum(disagreement - 1, 0))


def _sample(runs: Runs, kept: np.ndarray) -> Sample:
    """The sample of the kept runs, in which a patient's repeated value counts once."""
    codes, values = pd.factorize(runs.values[kept] + 0.0, sort=True)
    pairs = pd.unique(runs.patients[kept].astype(np.int64) * len(values) + codes)
    return Sample(values, np.bincount(pairs % max(len(values), 1), minlength=len(values)))


def _ordinary_change(runs: Runs, limits: Limits, slips: list[Slip]) -> float:
    trusted = (runs.bounds == 0) & (limits.excess(runs.values) < 1) & ~limits.is_placeholder(runs.values)
    changes = np.abs(np.diff(limits.logs(runs.values[trusted])))[np.diff(runs.patients[trusted]) == 0]
    # Where slips are common, they must not pass for ordinary changes.
    for size in {abs(np.log(slip.factor)).round(9) for slip in slips if not slip.shift}:
        changes = changes[np.abs(changes - size) > 0.1 * size]
    changes = changes[changes > 0]
    if len(changes) < FEWEST_VALUES:
        return np.inf
    median, most = np.quantile(changes, [0.5, 0.9])
    return float(min(most, 6 * median))

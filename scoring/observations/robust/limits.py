"""Where a measure's real values end, told from its own distribution.

A tail's spread is the way from the median to its 99th percentile. Going outwards, the tail ends at the first value
whose distance from the median, plus the empty gap before it, comes to `REACH` spreads. The sick thin out gradually, so
they carry the limit outwards with them; errors lie beyond a gap. Each spread is taken from the values inside the gap
in question, so a cluster of errors can't hide itself.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

REACH = 4.5
_TAIL = 0.99
_LEAST_INSIDE = 0.75
_NEARLY_ALL = 0.98
"""A limit leaves this share of the values inside, or `_LEAST_INSIDE` where those beyond it are clearly apart."""
_LEAST_LEAP = 4
_LEAP_CHANCE = 1 / 400
"""An upper tail also ends before a value this many times the last, if its own thinning makes that so unlikely."""
_FEWEST_FOR_THINNING = 100
_WIDEST_LEAP, _WIDEST_LEAP_OF_FEW = 10, 30
"""However slowly a tail thins out, it ends before these. With a log-normal spread of 2, one real tail in 30 has one."""
_FEWEST_NEGATIVES = 3
_MOST_LEVELS = 15
"""A measure with no more different values is a scale of levels, such as a score or a dipstick."""
_PLACEHOLDERS = np.array(
    [0, -1, -9]
    + [sign * float(f"{'9' * whole}.{'9' * part}") for sign in (1, -1) for whole in range(2, 10) for part in range(4)]
    + [sign * float(digit * length) for sign in (1, -1) for digit in "78" for length in range(3, 7)]
)


@dataclass(frozen=True)
class Sample:
    """Distinct values in rising order, each with the number of patients who have it."""

    values: np.ndarray
    weights: np.ndarray

    def where(self, kept: np.ndarray) -> "Sample":
        return Sample(self.values[kept], self.weights[kept])

    def quantiles(self, *shares: float) -> list[float]:
        total = np.cumsum(self.weights)
        return self.values[np.searchsorted(total, np.multiply(shares, total[-1]))].tolist()

    def share(self, kept: np.ndarray) -> float:
        return float(self.weights[kept].sum() / self.weights.sum())


@dataclass(frozen=True)
class Limits:
    median: float
    step: float
    """The last digit that is usually written."""
    soft: float
    """The scale is logarithmic for values larger than this, and even for smaller ones."""
    power: float
    """Above the median the scale is a Box-Cox power: 0 for a skewed measure, up to 1 for a narrow one."""
    signed: bool
    below: float = 1
    above: float = 1
    """The distances from the median at which values are flagged."""
    placeholders: tuple[float, ...] = ()
    usual: tuple[float, float] = (0, 0)
    """The range that holds 98% of the values inside the limits."""
    ends: tuple[float, float] = (0, 0)
    """The least and the greatest value inside the limits."""

    @classmethod
    def of(cls, everything: Sample, *, in_percent: bool = False) -> Self:
        suspect = np.isin(everything.values, _PLACEHOLDERS)
        # A placeholder can be a large share of a measure, so the scale is learned from the other values.
        sample = everything.where(~suspect) if everything.share(~suspect) > 0.02 else everything
        scale, reaches_zero = cls._scale(sample, everything, in_percent=in_percent)
        below, above = (scale._limit(sample, side) for side in (-1, 1))
        if reaches_zero:
            below = max(below, -3 * float(scale.distance(np.zeros(1))[0]))
        limits = replace(scale, below=below, above=above)
        inside = sample.where(limits.excess(sample.values) < 1)
        low, high = inside.quantiles(1 - _TAIL, _TAIL)
        limits = replace(limits, usual=(low, high), ends=(float(inside.values[0]), float(inside.values[-1])))
        heaps = [
            value for value in everything.values[suspect].tolist() if value and _is_heap(value, everything, inside)
        ]
        return replace(limits, placeholders=tuple(heaps))

    @classmethod
    def _scale(cls, sample: Sample, everything: Sample, *, in_percent: bool) -> tuple[Self, bool]:
        """The measure's scale, as yet without limits, and whether 0 is a real result."""
        step = _step(sample)
        first, median, third = sample.quantiles(0.25, 0.5, 0.75)
        if median <= 0 or _runs_through_zero(sample, step):
            widest = max(np.abs(sample.quantiles(0.1, 0.9)).max(), step)
            return cls(median, step, float(widest), power=0, signed=bool(sample.values[0] < 0)), False
        positive = sample.where(sample.values > 0)
        least, tenth = positive.quantiles(1 - _TAIL, 0.1)
        reaches_zero = _reaches_zero(positive, step, zeros=everything.share(everything.values == 0))
        # A small share, as of one type among the white cells, can be none.
        reaches_zero |= in_percent and least < median / 3
        power = float(np.clip(np.log(1.9 * max(first, least) / third) / np.log(1.5), 0, 1))
        return cls(median, step, tenth if reaches_zero else least / 1_000, power, signed=False), reaches_zero

    def logs(self, values: np.ndarray) -> np.ndarray:
        return np.arcsinh(values / self.soft)

    def distance(self, values: np.ndarray) -> np.ndarray:
        """The signed distance of each value from the median, on the measure's scale."""
        logs = self.logs(values) - np.arcsinh(self.median / self.soft)
        return (
            np.where(logs > 0, np.expm1(self.power * np.minimum(logs, 99)) / self.power, logs) if self.power else logs
        )

    def excess(self, values: np.ndarray) -> np.ndarray:
        """Each value's distance as a share of its limit's: 0 at the median and 1 at a limit."""
        distance = self.distance(values)
        excess = np.where(distance > 0, distance / self.above, -distance / self.below)
        return excess if self.signed else np.where(values < 0, np.maximum(excess, 2), excess)

    def is_placeholder(self, values: np.ndarray) -> np.ndarray:
        return np.isin(values, self.placeholders) | (np.isin(values, _PLACEHOLDERS) & (self.excess(values) >= 1))

    def _limit(self, sample: Sample, side: int) -> float:
        """The distance at which values are flagged, above the median for a `side` of 1 and below it for −1."""
        values = sample.values[::side]
        distances = side * self.distance(values)
        inside = np.cumsum(sample.weights[::side])
        spreads = np.maximum(distances[np.searchsorted(inside, _TAIL * inside)], self._least_spread(sample, side))
        # A gap says more when several values lie beyond it.
        gap_weights = 1 + np.log(np.clip(inside[-1] - inside, 1, 4))
        next_possible = side * self.distance(values + side * np.minimum(self.step, np.abs(values) / 2))
        limits = np.maximum((REACH * spreads + gap_weights * next_possible) / (1 + gap_weights), next_possible)
        if side > 0 and len(values) > _MOST_LEVELS:
            limits = np.minimum(limits, self._after_a_leap(sample))
        following = np.append(distances[1:], np.inf)
        ends = (following > limits) | (distances > REACH * spreads)
        # Many values beyond a gap, such as the INR of the anticoagulated, are errors only if very far or well apart.
        beyond = distances[np.minimum(np.searchsorted(inside, (inside + inside[-1]) / 2), len(inside) - 1)]
        apart = (beyond > 2 * REACH * spreads) | (following - distances > 1.5 * (beyond - following))
        share = inside / inside[-1]
        return float(limits[np.argmax(ends & (share >= np.where(apart, _LEAST_INSIDE, _NEARLY_ALL)))])

    def _after_a_leap(self, sample: Sample) -> np.ndarray:
        """For each value, the distance from which a next one is set apart, however wide the bulk below it is.

        In a Pareto tail, each step from the 90th percentile to the 99th makes a value ten times as rare.
        """
        inside = np.cumsum(sample.weights)
        high, highest = (sample.values[np.searchsorted(inside, share * inside)] for share in (0.9, _TAIL))
        is_known = (inside >= min(_NEARLY_ALL * inside[-1], inside[-1] - 2)) & (high > 0)
        steps = np.minimum(highest[is_known], 1e6 * high[is_known]) / high[is_known]
        leaps = np.clip(steps ** -np.log10(_LEAP_CHANCE), _LEAST_LEAP, _WIDEST_LEAP)
        leaps[inside[is_known] < _FEWEST_FOR_THINNING] = _WIDEST_LEAP_OF_FEW
        distances = np.full(len(inside), np.inf)
        distances[is_known] = self.distance(sample.values[is_known] * leaps)
        return distances

    def _least_spread(self, sample: Sample, side: int) -> float:
        first, third = self.distance(np.array(sample.quantiles(0.25, 0.75)))
        two_steps = float(self.distance(np.array([self.median + 2 * self.step]))[0])
        # On a scale such as 30, 100, 300 a level that many patients have is no error, however far it lies.
        common = (sample.weights >= max(3, 0.01 * sample.weights.sum())) & (len(sample.values) <= _MOST_LEVELS)
        furthest_level = np.max(side * self.distance(sample.values[common]), initial=0)
        # Few values say little about a tail.
        inflation = 1 + 2 / np.sqrt(sample.weights.sum())
        return max(1.5 * inflation * (third - first), two_steps, furthest_level)


def _step(sample: Sample) -> float:
    """The largest power of ten, up to 1, of which most values are multiples."""
    finest = max(np.abs(sample.quantiles(0.25, 0.75))) * 1e-6
    step = 1.0
    while step > max(finest, 1e-30):
        multiples = sample.values / step
        if sample.share(np.abs(multiples - np.round(multiples)) <= 1e-9 * np.abs(multiples)) >= 0.8:
            break
        step /= 10
    return max(step, float(finest))


def _runs_through_zero(sample: Sample, step: float) -> bool:
    """Whether negative values are real, as for a base excess, and no errors, as a temperature of −17.8 is."""
    low, first, median, third, high = sample.quantiles(0.1, 0.25, 0.5, 0.75, 0.9)
    negative = sample.values < 0
    # A measure that is skewed by its floor at 0 comes close to it too, so a stray negative value proves nothing.
    fewest = _FEWEST_NEGATIVES if high - median > 2 * (median - low) else 1
    if sample.weights[negative].sum() < fewest or first > 3 * max(third - first, step):
        return False
    near = np.abs(sample.values) <= -sample.where(negative).quantiles(0.5)[0]
    thins_out = negative.sum() >= 3 and sample.share(near & negative) > 0.1 * sample.share(near)
    return thins_out or sample.share(negative) > 0.01


def _reaches_zero(positive: Sample, step: float, zeros: float) -> bool:
    """Whether 0 is a real result, as for a urine output, and no placeholder, as for a blood pressure."""
    least, tenth, median = positive.quantiles(1 - _TAIL, 0.1, 0.5)
    often_absent = zeros > 0.2 and (least < median / 2.5 or len(positive.values) <= _MOST_LEVELS)
    return least <= 2 * step or (least < median / 5 and tenth < median / 2.5) or often_absent


def _is_heap(value: float, everything: Sample, inside: Sample) -> bool:
    """Whether a value in a tail, such as 999 among real high values, is far commoner than those around it."""
    low, high = inside.quantiles(0.1, 0.9)
    position = int(np.searchsorted(everything.values, value))
    around = np.delete(everything.weights[max(position - 5, 0) : position + 6], min(position, 5))
    return not low <= value <= high and everything.weights[position] >= 5 * np.max(around, initial=1)

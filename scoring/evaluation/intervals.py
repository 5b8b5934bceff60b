"""95% intervals for a share, and for the ratio or difference of two."""

from dataclasses import dataclass
from math import sqrt

import numpy as np
from scipy.special import betaincinv, stdtrit

TAIL = 0.025
"""The probability beyond each limit of a 95% interval."""
NO_VARIANCE = 1e-18
"""A variance below this is the rounding error of zero."""


@dataclass(frozen=True)
class Estimate:
    """A value with its interval. What the data can't give is None: a ratio over no findings has only `low`."""

    value: float | None = None
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Share(Estimate):
    """A proportion with its counts. They are as observed, so a weighted value differs from `count / total`."""

    count: int = 0
    total: int = 0


def exact_limits(count: float, total: float) -> tuple[float, float]:
    """Clopper and Pearson's limits. The counts may be fractional, as effective sample sizes are."""
    low = betaincinv(count, total - count + 1, TAIL) if count > 0 else 0.0
    high = betaincinv(count + 1, total - count, 1 - TAIL) if count < total else 1.0
    return float(low), float(high)


def exact_share(count: int, total: int) -> Share:
    """A share of independent draws, with the Clopper–Pearson interval."""
    return Share(count / total, *exact_limits(count, total), count, total) if total else Share()


def survey_share(hits: np.ndarray, weights: np.ndarray, units: np.ndarray, strata: np.ndarray) -> Share:
    """A weighted share with Korn and Graubard's interval, which is the exact one at an effective sample size.

    Draws of one unit may be alike. A draw of weight zero belongs to the sample but not to the share's denominator.
    `units` and `strata` are non-negative integer codes.
    """
    counted = weights > 0
    if not counted.any():
        return Share()
    value = min(float(np.average(hits, weights=weights)), 1.0)
    size = _size_of_draws(value, hits, weights, units, strata)
    return Share(value, *exact_limits(value * size, size), int(hits[counted].sum()), int(counted.sum()))


def influence(hits: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each draw's part in the error of a weighted share, by linearisation."""
    return weights * (hits - np.average(hits, weights=weights)) / weights.sum()


def _size_of_draws(value: float, hits: np.ndarray, weights: np.ndarray, units: np.ndarray, strata: np.ndarray) -> float:
    counted = weights > 0
    draws = int(counted.sum())
    _, unit_of = np.unique(units[counted], return_inverse=True)
    if unit_of.max() + 1 == draws and np.allclose(weights[counted], weights.max()):
        return draws
    variance, degrees_of_freedom = _design_variance(influence(hits, weights), units, strata)
    has_uniform_stratum = any(
        np.ptp(hits[counted & (strata == stratum)].astype(float)) == 0 for stratum in np.unique(strata[counted])
    )
    kish = kish_size(np.bincount(unit_of, weights[counted]))
    return effective_size(value, variance, degrees_of_freedom, draws, kish, has_uniform_stratum=has_uniform_stratum)


def kish_size(unit_weights: np.ndarray) -> float:
    return float(unit_weights.sum() ** 2 / (unit_weights**2).sum())


def effective_size(
    value: float, variance: float, degrees_of_freedom: int, draws: int, kish: float, *, has_uniform_stratum: bool
) -> float:
    """The size of a simple random sample with the same variance, adjusted for the degrees of freedom."""
    if degrees_of_freedom < 1 or variance < NO_VARIANCE:
        return kish
    size = value * (1 - value) / variance * min(stdtrit(draws - 1, TAIL) / stdtrit(degrees_of_freedom, TAIL), 1) ** 2
    # A stratum whose draws are all alike adds nothing to the variance, however much it weighs. Kish's size knows that.
    return float(min(size, kish if has_uniform_stratum else draws))


def _design_variance(influences: np.ndarray, units: np.ndarray, strata: np.ndarray) -> tuple[float, int]:
    """The variance between units within strata, and its degrees of freedom."""
    variance = 0.0
    degrees_of_freedom = 0
    for stratum in np.unique(strata):
        inside = strata == stratum
        totals = np.bincount(np.unique(units[inside], return_inverse=True)[1], influences[inside])
        variance += len(totals) * totals.var(ddof=1) if len(totals) > 1 else totals[0] ** 2
        degrees_of_freedom += len(totals) - 1
    return variance, degrees_of_freedom


def ratio(numerator: Estimate, denominator: Estimate) -> Estimate:
    """The ratio of two independent shares, with limits recovered from their own (Donner and Zou's MOVER)."""
    if not (above := _value_and_limits(numerator)) or not (below := _value_and_limits(denominator)):
        return Estimate()
    a, a_low, a_high = above
    b, b_low, b_high = below
    low = _lower_limit_of_ratio(a, a_low, b, b_high)
    if b == 0:
        return Estimate(low=low)
    return Estimate(a / b, low, 1 / _lower_limit_of_ratio(b, b_low, a, a_high))


def _lower_limit_of_ratio(a: float, a_low: float, b: float, b_high: float) -> float:
    """The lower MOVER limit of a / b: the usual root of the quadratic, rewritten to hold where b_high is 2b."""
    constant_term = a_low * (2 * a - a_low)
    if not constant_term:
        return 0.0
    return constant_term / (a * b + sqrt(max((a * b) ** 2 - constant_term * b_high * (2 * b - b_high), 0)))


def difference(first: Estimate, second: Estimate, correlation: float) -> Estimate:
    """The first share less the second, with limits recovered from their own (Newcombe's method)."""
    if not (left := _value_and_limits(first)) or not (right := _value_and_limits(second)):
        return Estimate()
    a, a_low, a_high = left
    b, b_low, b_high = right

    def margin(one: float, other: float) -> float:
        return sqrt(max(one**2 + other**2 - 2 * correlation * one * other, 0))

    return Estimate(
        a - b, max(a - b - margin(a - a_low, b_high - b), -1), min(a - b + margin(a_high - a, b - b_low), 1)
    )


def _value_and_limits(estimate: Estimate) -> tuple[float, float, float] | None:
    if estimate.value is None or estimate.low is None or estimate.high is None:
        return None
    return estimate.value, estimate.low, estimate.high

"""Fits two levels to series of shares.

A jump must pass three tests. The counts before and after differ beyond chance. The difference stands out from how much
such shares move from period to period anyway. And two levels fit the series better than a straight line does.
"""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from scoring.evaluation.breaks.shapes import Shapes, shapes_of
from scoring.evaluation.breaks.shares import angle, deviance, matters

PERIOD_COST = 4.0
"""What a shape pays in deviance for each period of transition, and an episode for its end, since these fit anything."""
BETTER_THAN_TREND = 2.0
"""The deviance by which two levels must beat a line. At 4, half as many trends pass, but a sixth fewer small steps."""
PRIOR_PERIODS = 4
"""A series' own roughness is weighed against the field's as if that had been seen in so many periods."""
LEAST_SIDE = 20
"""Fewer records on a side may just be a reporter's first or last few."""
UNDER_WAY = 0.15
"""A period of transition is at least this share of the jump away from both levels."""
UNDER_WAY_DEVIANCE = 3.0**2
"""A period of transition is also so far from both levels beyond chance."""


class Series(NamedTuple):
    """Several series, each a row with a column for each period."""

    counts: np.ndarray
    totals: np.ndarray
    levels: np.ndarray
    """The angle of the share, less that of any peers."""
    variances: np.ndarray
    peers: np.ndarray
    """The peers' share, or NaN."""


class Jump(NamedTuple):
    row: int
    series: Series
    """The series of that row alone."""
    usual: np.ndarray
    changed: np.ndarray
    between: np.ndarray
    """The positions of the periods that have records."""
    before: float
    after: float
    strength: float


def jumps(series: Series, threshold: float, own_part: float) -> Iterator[Jump]:
    """Each series' best shapes that lie apart. `own_part` of a jump must be left in its levels."""
    share = series.counts.sum(1, keepdims=True) / np.maximum(series.totals.sum(1, keepdims=True), 1)
    moving = np.flatnonzero(deviance(series.counts, series.totals, share).sum(1) >= threshold**2)
    if not len(moving):
        return
    shapes = shapes_of(series.counts.shape[1])
    before, after, strength, gain = _fit(Series(*(part[moving] for part in series)), shapes, own_part)
    for place in np.flatnonzero((strength >= threshold).any(1)):
        own = Series(*(part[moving[place]] for part in series))
        passing = np.flatnonzero(strength[place] >= threshold)
        covered = np.zeros(len(own.totals))
        for shape in passing[np.argsort(-gain[place, passing], kind="stable")]:
            change = shapes.changed[shape] + shapes.between[shape]
            if not covered @ change:
                covered += np.convolve(change, np.ones(3))[1:-1]
                usual, changed, between = (np.flatnonzero(part[shape] * own.totals) for part in shapes)
                found = (float(figure[place, shape]) for figure in (before, after, strength))
                yield Jump(int(moving[place]), own, usual, changed, between, *found)


def is_drift_of_recent_cases(jump: Jump) -> bool:
    """Whether a series that bends towards its end fits as well, as what is reported late or still to happen does."""
    levels, weights = jump.series.levels, 1 / jump.series.variances
    if jump.changed[-1] < len(levels) - 1 or len(jump.usual) < 2:
        return False
    times = np.arange(len(levels))
    window = (times >= jump.usual[0]).astype(float)
    bends = np.maximum(times - np.arange(jump.usual[0], len(levels) - 2)[:, None], 0)
    _, bent = _flat_and_line(levels, bends, weights, window)
    two_levels = sum(_Level.of(levels, weights, np.isin(times, side)).deviance for side in (jump.usual, jump.changed))
    return bool(bent.min() <= two_levels + PERIOD_COST * len(jump.between) + BETTER_THAN_TREND)


def _fit(series: Series, shapes: Shapes, own_part: float) -> tuple[np.ndarray, ...]:
    """By series and shape: the two shares, the strength or 0, and the deviance that is explained less the cost."""
    old, new = (series.counts @ side.T for side in (shapes.usual, shapes.changed))
    old_total, new_total = (series.totals @ side.T for side in (shapes.usual, shapes.changed))
    before, after = old / np.maximum(old_total, 1), new / np.maximum(new_total, 1)
    pooled = (old + new) / np.maximum(old_total + new_total, 1)
    beyond_chance = np.sqrt(deviance(old, old_total, pooled) + deviance(new, new_total, pooled))

    weights = np.where(series.totals > 0, 1 / series.variances, 0)
    usual, changed = (_Level.of(series.levels, weights, side) for side in (shapes.usual, shapes.changed))
    jump, residual = changed.mean - usual.mean, usual.deviance + changed.deviance
    freedom = np.maximum((series.totals > 0) @ (shapes.usual + shapes.changed).T - 2, 0)
    roughness = np.maximum((PRIOR_PERIODS + residual) / (PRIOR_PERIODS + freedom), 1)
    beyond_spread = np.abs(jump) / np.sqrt(roughness * (1 / usual.weight + 1 / changed.weight))

    cost = PERIOD_COST * (shapes.between.sum(1) + shapes.usual_again.any(1))
    flat, line = _flat_and_line(series.levels, np.arange(weights.shape[1]), weights, shapes.window)
    passes = (
        matters(before, after, new_total)
        & (np.minimum(old_total, new_total) >= LEAST_SIDE)
        & (jump * np.sign(after - before) >= own_part * np.abs(angle(after, 1) - angle(before, 1)))
        & ((freedom == 0) | ((line - residual) / roughness >= cost + BETTER_THAN_TREND))
        & _has_level_ground(series.totals, shapes)
        & _is_under_way(series, shapes, before, after)
    )
    strength = np.where(passes, np.minimum(beyond_chance, beyond_spread), 0)
    return before, after, strength, (flat - residual) / roughness - cost


def _has_level_ground(totals: np.ndarray, shapes: Shapes) -> np.ndarray:
    """Whether there are records where the change begins, and in enough periods around a transition or an episode."""
    is_present = (totals > 0).astype(float)
    first_changed = shapes.changed * (np.cumsum(shapes.changed, 1) == 1)
    shorter_side = np.minimum(is_present @ (shapes.usual - shapes.usual_again).T, is_present @ shapes.changed.T)
    ends_in_sight = (is_present @ shapes.usual_again.T > 0) | ~shapes.usual_again.any(1)
    return (is_present @ first_changed.T > 0) & (shorter_side > shapes.between.sum(1)) & ends_in_sight


def _is_under_way(series: Series, shapes: Shapes, before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """Whether each period of a transition lies between the two levels."""
    shares = series.counts / np.maximum(series.totals, 1)
    is_between = np.ones(before.shape, bool)
    for shape, period in np.argwhere(shapes.between):
        for level in (before[:, shape], after[:, shape]):
            distance = deviance(series.counts[:, period], series.totals[:, period], level)
            is_between[:, shape] &= distance >= UNDER_WAY_DEVIANCE
        apart = np.abs(shares[:, period] - (before[:, shape] + after[:, shape]) / 2)
        is_between[:, shape] &= apart <= (0.5 - UNDER_WAY) * np.abs(after[:, shape] - before[:, shape])
    return is_between


class _Level(NamedTuple):
    """A weighted mean over each set of `members`."""

    weight: np.ndarray
    mean: np.ndarray
    deviance: np.ndarray

    @classmethod
    def of(cls, levels: np.ndarray, weights: np.ndarray, members: np.ndarray) -> Self:
        weight = np.maximum(weights @ members.T, 1e-9)
        mean = (weights * levels) @ members.T / weight
        return cls(weight, mean, ((weights * levels**2) @ members.T - weight * mean**2).clip(0))


def _flat_and_line(
    levels: np.ndarray, times: np.ndarray, weights: np.ndarray, windows: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The deviances of a constant and of a straight line, by weighted least squares within each window."""
    level, time = _Level.of(levels, weights, windows), _Level.of(times, weights, windows)
    covariance = (weights * levels * times) @ windows.T - level.weight * level.mean * time.mean
    return level.deviance, level.deviance - covariance**2 / np.maximum(time.deviance, 1e-6)

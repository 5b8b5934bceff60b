"""Finds reporters whose share of a value differs from their peers', beyond their mix of cases.

The expected share is by indirect standardisation. The limits have a random effect for the spread between reporters, as
in Spiegelhalter, "Funnel plots for comparing institutional performance" (Statistics in Medicine, 2005).
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri, stdtr

from scoring.evaluation.breaks.cases import Cases, Field, cross_table
from scoring.evaluation.breaks.found import Break, Point
from scoring.evaluation.breaks.shares import SMOOTH_COUNT, angle, chance_variance, deviance, extra_variance, matters

LEAST_REPORTERS = 5
"""Fewer tell too little of how much reporters usually differ."""
LEAST_CASES = 30
LEAST_FOR_A_MEDIAN = 3
PRIOR_RECORDS = 10
"""A stratum's share leans on that of the coarser stratum as if it had so many further records."""


class Funnel(NamedTuple):
    """The reporters in one value. Each array has an entry for each reporter."""

    counts: np.ndarray
    totals: np.ndarray
    expected: np.ndarray
    """The share that the other reporters have for this reporter's mix of cases."""
    differences: np.ndarray
    """The difference from the expected share, on the angular scale."""
    spread: float
    """The variance between reporters beyond chance."""
    deviation: np.ndarray
    """The difference as a z, with the spread allowed for."""
    centre: float
    """The angle of the median reporter's share."""

    @property
    def adjusted(self) -> np.ndarray:
        """Each reporter's share if it had the usual mix of cases."""
        return self._share_at(self.differences)

    def limit(self, totals: np.ndarray, z: float) -> np.ndarray:
        """The adjusted share that lies `z` standard deviations from the usual, for reporters of these sizes."""
        return self._share_at(z * np.sqrt(chance_variance(totals) + self.spread))

    def _share_at(self, differences: np.ndarray) -> np.ndarray:
        return np.sin((self.centre + differences).clip(0, np.pi / 2)) ** 2


class Standardisation:
    """What each reporter's shares would be if it coded as the others do, in each stratum of its own cases."""

    def __init__(self, group_of: np.ndarray, groups: int, mix: Sequence[np.ndarray]) -> None:
        """`mix` has each record's strata, from coarse to fine. Each lies within one of the level before."""
        self._groups = groups
        self._levels: list[_Cells] = []
        for strata in (np.zeros(len(group_of), np.int64), *mix):
            keys = strata.astype(np.int64) * groups + group_of
            cells, examples, cell_of = np.unique(keys, return_index=True, return_inverse=True)
            coarser = self._levels[-1].cell_of[examples] if self._levels else None
            self._levels.append(_Cells(cell_of, cells // groups, cells % groups, coarser))

    def observed_and_expected(self, codes: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
        """The counts by reporter and value."""
        shares = np.zeros(0)
        for cells in self._levels:
            own = cross_table(cells.cell_of, codes, len(cells.stratum), size)
            others = _sums(own, cells.stratum)[cells.stratum] - own
            if cells.coarser is not None:
                others += PRIOR_RECORDS * shares[cells.coarser]
            shares = others / np.maximum(others.sum(1, keepdims=True), 1)
        expected = shares * own.sum(1, keepdims=True)
        return _sums(own, cells.group, self._groups), _sums(expected, cells.group, self._groups)


class _Cells(NamedTuple):
    """The records of one reporter in one stratum are a cell."""

    cell_of: np.ndarray
    stratum: np.ndarray
    group: np.ndarray
    coarser: np.ndarray | None
    """The cell of the level before that each lies in."""


def _sums(rows: np.ndarray, keys: np.ndarray, height: int = 0) -> np.ndarray:
    return np.column_stack([np.bincount(keys, column, height) for column in rows.T])


def funnel(counts: np.ndarray, totals: np.ndarray, expected: np.ndarray) -> Funnel:
    """Compare the reporters with the shares that are expected of them."""
    observed, variances = angle(counts, totals), chance_variance(totals)
    centred = observed - _usual_angles(observed, totals, expected)
    oddest = np.argmax(centred**2 / (variances + extra_variance(centred, variances)))
    others = np.flatnonzero(np.arange(len(totals)) != oddest)
    # An odd reporter shifts what is expected of the others, most of the largest, and would widen its own limits.
    without_oddest = expected.copy()
    without_oddest[others] -= (counts - totals * expected)[oddest] / (totals.sum() - totals[others])
    usual = _usual_angles(observed, totals, without_oddest.clip(0, 1))
    centred = observed - usual
    spread = extra_variance(centred[others], variances[others])
    # Only what both measures agree on counts.
    differences = np.median([observed - angle(expected, 1), centred, np.zeros_like(centred)], axis=0)
    # The spread is itself estimated, from those few values.
    freedom = max(len(others) - 1, 1) * (1 + variances / max(spread, 1e-9)) ** 2
    beyond_spread = -ndtri(stdtr(freedom, -np.abs(differences) / np.sqrt(variances + spread)).clip(1e-300))
    beyond_chance = np.sqrt(deviance(counts, totals, expected))
    deviation = np.minimum(beyond_spread, beyond_chance) * np.sign(differences)
    return Funnel(counts, totals, expected, differences, spread, deviation, float(np.median(usual)))


def _usual_angles(observed: np.ndarray, totals: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """The angles of the expected shares, shifted so that the median reporter meets its own."""
    is_smooth = totals * np.minimum(expected, 1 - expected) >= SMOOTH_COUNT
    differences = (observed - angle(expected, 1))[is_smooth]
    return angle(expected, 1) + (np.median(differences) if len(differences) >= LEAST_FOR_A_MEDIAN else 0.0)


class Peers:
    """The comparison of the reporters that have enough cases."""

    def __init__(self, cases: Cases) -> None:
        self._cases = cases
        sizes = np.bincount(cases.group_of, minlength=len(cases.groups))
        self._members = np.flatnonzero(cases.is_named & (sizes >= LEAST_CASES))
        mixes = (cases.mix, [cases.period_of]) if len(self._members) >= LEAST_REPORTERS else ()
        self._standardisations = [Standardisation(cases.group_of, len(cases.groups), mix) for mix in mixes]

    def comparisons(self, field: Field) -> int:
        return len(self._members) * len(field.labels) if self._standardisations and field.is_compared else 0

    def differences_in(self, field: Field, threshold: float) -> Iterator[Break]:
        """The differences that neither the mix of cases explains, nor the years in which a reporter was at work."""
        if not self.comparisons(field):
            return
        tables = [each.observed_and_expected(field.codes, field.size) for each in self._standardisations]
        totals = tables[0][0][self._members].sum(1)
        counts, by_cases = (table[self._members, : len(field.labels)] for table in tables[0])
        sizes = totals[:, None]
        # No deviation exceeds that from chance alone, so most values need no funnel.
        may_differ = np.sqrt(deviance(counts, sizes, by_cases / sizes)) >= threshold
        for value in np.flatnonzero(may_differ.any(0)).tolist():
            by_mix, by_period = (
                funnel(observed[self._members, value], totals, expected[self._members, value] / totals)
                for observed, expected in tables
            )
            strength = np.minimum(np.abs(by_mix.deviation), by_period.deviation * np.sign(by_mix.deviation))
            shares = by_mix.counts / totals
            for place in np.flatnonzero((strength >= threshold) & matters(by_mix.expected, shares, totals)):
                yield Break(
                    "peers",
                    self._cases.groups[self._members[place]],
                    field.name,
                    field.labels[value],
                    float(by_mix.expected[place]),
                    float(shares[place]),
                    int(totals[place]),
                    float(strength[place]),
                    self._points(by_mix),
                )

    def _points(self, found: Funnel) -> tuple[Point, ...]:
        return tuple(
            Point(self._cases.groups[group], int(count), int(total), float(expected))
            for group, count, total, expected in zip(self._members, *found[:3], strict=True)
        )

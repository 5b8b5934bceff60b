"""The indicators counted by site, sex, year and reporter, as plain data that can be stored."""

from typing import Any

import numpy as np
import pandas as pd
from msgspec import Struct

from scoring.evaluation.breaks.peers import Standardisation
from scoring.evaluation.intervals import Share, exact_share
from scoring.records.quality.axes import STRAY_PERIOD, constant, first_of, mix_of_cases
from scoring.records.quality.indicators import INDICATORS, Counted, NotComputable, Tumours
from scoring.records.settings import RecordSettings
from scoring.records.understood import Understood, date_in
from scoring.values.coded import Coded, combine


class Tally(Struct, frozen=True, array_like=True):
    count: int
    total: int

    @property
    def share(self) -> Share:
        return exact_share(self.count, self.total)


class Tallies(Struct, frozen=True):
    """One indicator. A site, sex, year or reporter that is not known is ""."""

    overall: Tally
    by: dict[str, dict[str, Tally]]
    """By "site", "sex", "year" and "reporter"."""
    by_reporter_and_year: dict[str, dict[str, Tally]]
    expected: dict[str, float]
    """For each reporter: the share that the others have, for its mix of sites, sexes and ages."""


class IndicatorReport(Struct, frozen=True):
    tallies: dict[str, Tallies]
    not_computable: dict[str, dict[str, Any]]
    """The stored message that says why."""
    reporters: dict[str, int]
    """How many records each has."""


def count_indicators(
    data: pd.DataFrame, settings: RecordSettings, *, by: str = "", time: str = "", failing: np.ndarray | None = None
) -> IndicatorReport:
    """Count each of `INDICATORS` in records from `prepare.cleaned`. `failing` is as for `Tumours`."""
    understood = Understood(data)
    tumours = Tumours(understood, settings, failing)
    reporters = understood.values(by) if by else constant(len(data))
    days = understood.values(date_in(time, settings)) if time else constant(len(data))
    years = _years(days)
    axes = {"site": tumours.sites, "sex": first_of("sex", understood, settings), "year": years, "reporter": reporters}
    both = combine(lambda year, reporter: f"{year}|{reporter}", years, reporters)
    mix = mix_of_cases(understood, settings)
    tallies, not_computable = {}, {}
    for key, indicator in INDICATORS.items():
        try:
            counted = indicator.counted_in(tumours)
        except NotComputable as error:
            not_computable[key] = error.why.to_json()
            continue
        by_year: dict[str, dict[str, Tally]] = {}
        for label, tally in _tallies(counted, both).items():
            year, reporter = label.split("|", 1)
            by_year.setdefault(reporter, {})[year] = tally
        overall = Tally(int(counted.is_counted[counted.is_about].sum()), int(counted.is_about.sum()))
        split = {name: _tallies(counted, axis) for name, axis in axes.items()}
        # Given its site, whether a site is ill-defined is certain. Sex and age would say little without it.
        strata = [] if key.endswith("_site") else mix
        tallies[key] = Tallies(overall, split, by_year, _expected(counted, reporters, strata))
    sizes = zip(reporters.values, np.bincount(reporters.codes, minlength=len(reporters.values)).tolist(), strict=True)
    return IndicatorReport(tallies, not_computable, {name: size for name, size in sorted(sizes) if size})


def _years(days: Coded) -> Coded:
    """Each record's year, or "" where that is missing or a stray one."""
    years = combine(lambda day: day[:4] if day[:4].isdecimal() else "", days)
    sizes = dict(zip(years.values, np.bincount(years.codes, minlength=len(years.values)).tolist(), strict=True))
    least = STRAY_PERIOD * max((size for year, size in sizes.items() if year), default=0)
    return combine(lambda year: year if sizes[year] >= least else "", years)


def _tallies(counted: Counted, axis: Coded) -> dict[str, Tally]:
    codes = axis.codes[counted.is_about]
    totals = np.bincount(codes, minlength=len(axis.values))
    counts = np.bincount(codes[counted.is_counted[counted.is_about]], minlength=len(axis.values))
    return dict(sorted((axis.values[at], Tally(int(counts[at]), int(totals[at]))) for at in np.flatnonzero(totals)))


def _expected(counted: Counted, reporters: Coded, mix: list[np.ndarray]) -> dict[str, float]:
    rows = counted.is_about
    if len(np.unique(reporters.codes[rows])) < 2:
        return {}
    standard = Standardisation(reporters.codes[rows], len(reporters.values), [strata[rows] for strata in mix])
    observed, expected = standard.observed_and_expected(counted.is_counted[rows], 2)
    totals = observed.sum(1)
    return {reporters.values[at]: float(expected[at, 1] / totals[at]) for at in np.flatnonzero(totals)}

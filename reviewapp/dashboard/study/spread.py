"""How one variable's values are spread in a study's population or in one of its samples."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple

import msgspec
import numpy as np

from reviewapp.dashboard.masking import SMALLEST_ROUNDED, SMALLEST_SHOWN, rounded_down, rounded_share
from reviewapp.dashboard.study.drawn import DrawnFiles
from reviewapp.dashboard.study.evidence import Arm, Evidence
from reviewapp.dashboard.tables import MASKED, Hidden, census
from reviewapp.extracts.storage import read_json
from scoring.evaluation.distribution import pooled, shift
from scoring.evaluation.intervals import Share

SHIFTS = "shifts.json"
_MEAN_ROUNDING_LOSS = (SMALLEST_SHOWN - 1) / 2
"""What rounding down takes from a count, on average."""


class Spread(NamedTuple):
    amounts: Mapping[str, float]
    """A number in proportion to the share of each value that may be named. Under masking, the rounded share itself."""
    portion: Callable[[str], Any]
    """A value's `Share`, or `MASKED`."""


class Extreme(NamedTuple):
    value: str
    in_population: Share
    in_sample: Share


class SampleShift(NamedTuple):
    """A variable's exact shift in one sample."""

    divergence: float | None
    most_over: Extreme | None
    most_under: Extreme | None


def in_population(evidence: Evidence, name: str) -> Spread:
    counts, total = pooled(evidence.value_counts[name].values()), evidence.population
    if evidence.masked:
        return _masked(counts, lambda value: census(rounded_down(counts[value]), total))
    return Spread(counts, lambda value: census(counts[value], total))


def in_sample(evidence: Evidence, arm: Arm, name: str) -> Spread:
    column = evidence.values(name)
    values = column.categories.tolist()
    portions = arm.sample.portions(column.codes[evidence.drawn.positions_of(arm.sample.items)], len(values))
    drawn = {values[code]: code for code in np.flatnonzero(portions.counts).tolist()}
    portion = cache(portions.share)
    if evidence.masked:
        counts = dict(zip(drawn, portions.counts[portions.counts > 0].tolist(), strict=True))
        return _masked(counts, lambda value: rounded_share(portion(drawn[value])))
    amounts = dict(zip(drawn, portions.amounts[portions.counts > 0].tolist(), strict=True))
    # The many values that were not drawn all have the same figures.
    return Spread(amounts, lambda value: portion(drawn.get(value, len(values))))


def exact_shifts(evidence: Evidence) -> dict[str, list[SampleShift]]:
    """Each variable's shift in each of the `arms`."""
    if isinstance(evidence.drawn, DrawnFiles):
        stored = msgspec.convert(read_json(f"{evidence.drawn.folder}/{SHIFTS}"), dict[str, list[SampleShift]])
        return {name: shifts for name, shifts in stored.items() if evidence.shows(name)}
    return {name: variable_shifts(evidence.exact, name, counts) for name, counts in evidence.value_counts.items()}


def variable_shifts(evidence: Evidence, name: str, by_site: Mapping[str, Mapping[str, int]]) -> list[SampleShift]:
    counts, shifts = pooled(by_site.values()), []
    for arm in evidence.arms:
        sample = in_sample(evidence, arm, name)
        found = shift(counts, sample.amounts)
        over, under = (
            None if value is None else Extreme(value, census(counts[value], evidence.population), sample.portion(value))
            for value in (found.most_over, found.most_under)
        )
        shifts.append(SampleShift(found.divergence, over, under))
    return shifts


def _masked(counts: Mapping[str, int], share_of: Callable[[str], Share]) -> Spread:
    shown = {value: share_of(value) for value, count in counts.items() if count >= SMALLEST_ROUNDED}
    return Spread({value: share.value or 0 for value, share in shown.items()}, lambda value: shown.get(value, MASKED))


def published_divergence(exact: float, value_count: int, population: Spread, sample: Spread) -> float | Hidden:
    """The divergence of a variable with `value_count` values, in a form that no masked count can be solved from.

    With many masked counts, the exact one is safe to three decimals. Otherwise it is estimated from the rounded counts.
    """
    if not exact or value_count - len(sample.amounts) >= SMALLEST_SHOWN:
        return round(exact, 3)
    if not population.amounts or sum(sample.amounts.values()) < 1 / 2:
        return MASKED
    before, after = (_estimated_shares(spread, list(population.amounts)) for spread in (population, sample))
    return round(shift(before, after).divergence or 0, 3)


def _estimated_shares(spread: Spread, values: list[str]) -> dict[str, float]:
    """Take each shown count at the middle of its range, and split the rest equally among the masked values."""
    portions = {value: spread.portion(value) for value in values}
    shown = {
        value: share.value * (1 + _MEAN_ROUNDING_LOSS / share.count)
        for value, share in portions.items()
        if share is not MASKED
    }
    masked = [value for value in values if value not in shown]
    return shown | {value: max(1 - sum(shown.values()), 0) / len(masked) for value in masked}

"""How one variable's values are spread in a study's population or in one of its samples."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from django.utils.translation import gettext as _

from reviewapp.dashboard.masking import SMALLEST_ROUNDED, rounded
from reviewapp.dashboard.study.evidence import Arm, Evidence
from reviewapp.dashboard.tables import MASKED, census
from scoring.evaluation.distribution import Shift, pooled, shift, weighted_counts
from scoring.evaluation.intervals import Share


class Spread(NamedTuple):
    amounts: Mapping[str, float]
    """Of each value that may be named, in proportion to its share. Under masking, the rounded share itself."""
    portion: Callable[[str], Any]
    """A value's `Share`, or `MASKED`."""


def counted(counts: Mapping[str, int]) -> Spread:
    total = sum(counts.values())
    return Spread(counts, lambda value: census(counts.get(value, 0), total))


def estimated(arm: Arm, values: np.ndarray) -> Spread:
    amounts = weighted_counts(values, arm.sample.weights)
    portion = cache(lambda value: arm.sample.portion(values == value))
    # The many values that were not drawn all have the same figures.
    return Spread(amounts, lambda value: portion(value if value in amounts else None))


def in_population(evidence: Evidence, name: str) -> Spread:
    counts = pooled(evidence.value_counts[name].values())
    return _masked(evidence, name, counted(counts), counts, evidence.study.site_counts)


def in_sample(evidence: Evidence, arm: Arm, name: str) -> Spread:
    values = evidence.values(arm, name)
    return _masked(evidence, name, estimated(arm, values), Counter(values.tolist()), Counter(arm.sample.sites.tolist()))


def shift_between(evidence: Evidence, population: Spread, sample: Spread) -> Shift:
    """Under masking it rests on the published figures alone, so it tells nothing more."""
    if not evidence.masked:
        return shift(population.amounts, sample.amounts)
    if not (shown := sorted(population.amounts.keys() & sample.amounts.keys())):
        return Shift()
    sides = ({value: side.amounts[value] for value in shown} for side in (population, sample))
    return shift(*({**shares, rarer_values(): max(1 - sum(shares.values()), 0)} for shares in sides))


def rarer_values() -> str:
    return _("Rarer values")


def _masked(
    evidence: Evidence, name: str, whole: Spread, counts: Mapping[str, int], sites: Mapping[str, int]
) -> Spread:
    if not evidence.masked:
        return whole
    by_site, hidden = evidence.value_counts[name], evidence.hidden(sites)
    # A value that belongs to a masked site, as a diagnosis does, would give that site's count away.
    inside, anywhere = pooled(by_site.get(site, {}) for site in hidden), pooled(by_site.values())
    shown: dict[str, Share] = {
        value: rounded(whole.portion(value))
        for value, count in counts.items()
        if count >= SMALLEST_ROUNDED and 2 * inside[value] <= anywhere[value]
    }
    return Spread({value: share.value or 0 for value, share in shown.items()}, lambda value: shown.get(value, MASKED))

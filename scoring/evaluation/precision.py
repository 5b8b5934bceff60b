"""How many of a sample's records are findings, and what follows from that."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from scoring.evaluation.intervals import NO_VARIANCE, Estimate, Share, difference, influence, ratio
from scoring.evaluation.sample import CLEAR, UNSURE, Sample, cluster_codes, divide_or_zero


@dataclass(frozen=True)
class Precision(Share):
    """Findings (`count`) among decided draws (`total`). Of the random sample, this is the prevalence."""

    drawn: int = 0
    unsure: int = 0
    unjudged: int = 0
    at_least: float | None = None
    """The precision if no unsure or unjudged draw is a finding."""
    at_most: float | None = None
    """The precision if all of them are."""


@lru_cache(16)
def precision(sample: Sample) -> Precision:
    """The sample's share of findings. It is cached, since nearly every other figure starts from it."""
    if not len(sample):
        return Precision()
    share = sample.share(sample.findings, sample.decided_weights)
    low, high = share.low, share.high
    if low is not None and high is not None:
        # Nothing is known of a site that has no verdict yet, so the interval allows it any precision.
        unknown = _weighted_share(sample, ~np.isin(sample.site_codes, sample.site_codes[sample.judged]))
        low *= 1 - unknown
        high += (1 - high) * unknown
    return Precision(
        share.value,
        low,
        high,
        share.count,
        share.total,
        drawn=len(sample),
        unsure=int((sample.outcomes == UNSURE).sum()),
        unjudged=int((~sample.judged).sum()),
        at_least=_weighted_share(sample, sample.findings),
        at_most=_weighted_share(sample, sample.outcomes != CLEAR),
    )


def _weighted_share(sample: Sample, hits: np.ndarray) -> float:
    return float(np.average(hits, weights=sample.weights))


def precision_by_depth(sample: Sample) -> tuple[np.ndarray, np.ndarray]:
    """Each n at which the sample's first n draws hold a decided one, and their precision."""
    findings, decided = np.zeros((2, len(sample)))
    for site in np.unique(sample.site_codes):
        weights = sample.weights * (sample.site_codes == site)
        nonresponse_factor = divide_or_zero(weights.cumsum(), (weights * sample.judged).cumsum())
        findings += nonresponse_factor * (weights * sample.findings).cumsum()
        decided += nonresponse_factor * (weights * sample.decided).cumsum()
    known = np.flatnonzero(decided)
    return known + 1, findings[known] / decided[known]


def findings_in_population(random: Sample, population: int) -> Estimate:
    """Prevalence times the population, kept within what the random sample's own verdicts leave possible."""
    found = precision(random)
    fewest = found.count
    most = population - (found.total - found.count)
    shares = (found.value, found.low, found.high)
    return Estimate(*(None if share is None else min(max(share * population, fewest), most) for share in shares))


def verdicts_per_finding(sample: Sample) -> Estimate:
    """The experts' effort for one finding. An unsure answer costs a verdict too, and one verdict settles all twins."""
    found = precision(sample)
    if not found.total:
        return Estimate()
    cost = len(np.unique(sample.items[sample.judged])) / found.total
    return Estimate(*(cost / share if share else None for share in (found.value, found.high, found.low)))


def lift(ranked: Sample, random: Sample) -> Estimate:
    """Precision over prevalence. The random draw ignores the ranking, so the two are independent."""
    return ratio(precision(ranked), precision(random))


def compare(first: Sample, second: Sample) -> Estimate:
    """The first sample's precision less the second's. Shared items move both alike, which narrows the interval."""
    return difference(precision(first), precision(second), correlation(first, second))


def correlation(first: Sample, second: Sample) -> float:
    """How far the errors of two samples' precisions go together, through shared items and patients."""
    if not (first.decided.any() and second.decided.any()):
        return 0.0
    units = cluster_codes(np.concatenate([first.groups, second.groups]), np.concatenate([first.items, second.items]))
    one, other = (
        np.bincount(own, influence(sample.findings, sample.decided_weights), units.max() + 1)
        for sample, own in zip((first, second), np.split(units, [len(first)]), strict=True)
    )
    scale = np.linalg.norm(one) * np.linalg.norm(other)
    return float(one @ other / scale) if scale > NO_VARIANCE else 0.0

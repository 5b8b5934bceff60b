"""How far experts agree, when the number of experts and who they are may differ from item to item."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field

import numpy as np

from scoring.evaluation.intervals import TAIL, Estimate, survey_share
from scoring.evaluation.sample import codes

_RESAMPLES = 4000
Chance = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Agreement:
    items: int = 0
    unanimous: int = 0
    raw: Estimate = field(default_factory=Estimate)
    """The share of pairs of answers that agree, averaged over items."""
    kappa: Estimate = field(default_factory=Estimate)
    """Fleiss's. It has no value when all answers are the same."""
    ac1: Estimate = field(default_factory=Estimate)


def agreement(answers: Sequence[Sequence[str]], groups: Sequence[Hashable], choices: Sequence[str]) -> Agreement:
    """`answers` and `groups` have an entry for each item. Items with fewer than two answers are left out."""
    tally = np.array([[given.count(choice) for choice in choices] for given in answers]).reshape(-1, len(choices))
    compared = tally.sum(axis=1) > 1
    if not compared.any():
        return Agreement()
    tally, units = tally[compared], codes(np.asarray(groups)[compared])
    raters = tally.sum(axis=1)
    agreeing = (tally * (tally - 1)).sum(axis=1) / (raters * (raters - 1))
    raw = survey_share(agreeing, np.ones(len(units)), units, np.zeros_like(units))
    sums = np.zeros((units.max() + 1, 1 + len(choices)))
    np.add.at(sums, units, np.column_stack([agreeing, tally / raters[:, None]]))
    resampled = _resampled(sums)
    return Agreement(
        items=len(units),
        unanimous=int((agreeing == 1).sum()),
        raw=Estimate(raw.value, raw.low, raw.high),
        kappa=_estimate(sums.sum(axis=0), resampled, _fleiss_chance),
        ac1=_estimate(sums.sum(axis=0), resampled, _gwet_chance),
    )


def _fleiss_chance(shares: np.ndarray) -> np.ndarray:
    return (shares**2).sum(axis=-1)


def _gwet_chance(shares: np.ndarray) -> np.ndarray:
    return (1 - _fleiss_chance(shares)) / max(shares.shape[-1] - 1, 1)


def _coefficient(sums: np.ndarray, chance: Chance) -> np.ndarray:
    """The last axis holds the sum of the items' agreement, then the sum of their shares of each answer."""
    means = sums / sums[..., 1:].sum(axis=-1, keepdims=True)
    return 1 - (1 - means[..., 0]) / np.maximum(1 - chance(means[..., 1:]), 1e-12)


def _resampled(sums: np.ndarray) -> np.ndarray:
    """A Bayesian bootstrap of patients, once for each pair of answers that one more item could get.

    Taking the widest limits over that extra item is what makes Clopper and Pearson's interval exact. Without it, and
    with the usual standard errors, intervals are far too narrow when findings or disagreements are rare.
    """
    random = np.random.default_rng(0)
    distinct_sums, repeats = np.unique(sums, axis=0, return_counts=True)
    observed = random.gamma(repeats, size=(_RESAMPLES, len(repeats))) @ distinct_sums
    answer = np.eye(sums.shape[1] - 1)
    first, second = np.triu_indices(len(answer))
    extra = np.column_stack([first == second, (answer[first] + answer[second]) / 2])
    return observed + extra[:, None, :] * random.exponential(size=(_RESAMPLES, 1))


def _estimate(sums: np.ndarray, resampled: np.ndarray, chance: Chance) -> Estimate:
    if chance(sums[1:] / sums[1:].sum()) == 1:
        return Estimate()
    value = float(_coefficient(sums, chance))
    low, high = np.quantile(_coefficient(resampled, chance), [TAIL, 1 - TAIL], axis=1)
    return Estimate(value, min(float(low.min()), value), max(float(high.max()), value))

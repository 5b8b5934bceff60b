"""How far experts agree, when the number of experts and who they are may differ from item to item."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field

import numpy as np

from scoring.evaluation.intervals import TAIL, Estimate, survey_share
from scoring.evaluation.sample import codes

_RESAMPLES = 4000
"""Puts 100 resamples beyond each limit of an interval."""
Chance = Callable[[np.ndarray], np.ndarray]
"""Gives the agreement expected by chance from the shares of the answers."""


@dataclass(frozen=True)
class Agreement:
    items: int = 0
    unanimous: int = 0
    raw: Estimate = field(default_factory=Estimate)
    """The share of pairs of answers that agree, averaged over items."""
    kappa: Estimate = field(default_factory=Estimate)
    """Fleiss's kappa. It has no value when all answers are the same."""
    ac1: Estimate = field(default_factory=Estimate)
    """Gwet's AC1, which stays high when one answer is rare."""


def agreement(answers: Sequence[Sequence[str]], groups: Sequence[Hashable], choices: Sequence[str]) -> Agreement:
    """Raw agreement, kappa and AC1 over the items with two or more answers.

    `answers` and `groups` have an entry for each item.
    """
    tally = np.array([[given.count(choice) for choice in choices] for given in answers]).reshape(-1, len(choices))
    compared = tally.sum(axis=1) > 1
    if not compared.any():
        return Agreement()
    tally = tally[compared]
    units = codes(np.asarray(groups)[compared])
    raters = tally.sum(axis=1)
    agreeing = (tally * (tally - 1)).sum(axis=1) / (raters * (raters - 1))
    raw = survey_share(agreeing, np.ones(len(units)), units, np.zeros_like(units))
    sums = np.zeros((units.max() + 1, 1 + len(choices)))
    np.add.at(sums, units, np.column_stack([agreeing, tally / raters[:, None]]))
    resampled = _bootstrap_sums(sums)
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
    """The chance-corrected agreement, (observed − chance) / (1 − chance).

    The last axis of `sums` holds the sum of the items' agreement, then the sum of their shares of each answer.
    """
    means = sums / sums[..., 1:].sum(axis=-1, keepdims=True)
    return 1 - (1 - means[..., 0]) / np.maximum(1 - chance(means[..., 1:]), 1e-12)


def _bootstrap_sums(sums: np.ndarray) -> np.ndarray:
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
    """A coefficient with its bootstrap interval. It has no value where chance alone gives full agreement."""
    if chance(sums[1:] / sums[1:].sum()) == 1:
        return Estimate()
    value = float(_coefficient(sums, chance))
    low, high = np.quantile(_coefficient(resampled, chance), [TAIL, 1 - TAIL], axis=1)
    return Estimate(value, min(float(low.min()), value), max(float(high.max()), value))

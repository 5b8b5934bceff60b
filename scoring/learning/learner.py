"""A Bayesian logistic model of the verdicts, on top of the ranking, and the order of asking that follows from it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
import pandas as pd
from scipy import sparse

from scoring.learning.features import NONE, Features

WRONG_ANSWERS = 0.04
"""The probability that any answer is wrong, so that one slip does not outweigh many verdicts."""
UNMARKED_WEIGHT = 0.3
"""Where an expert marks the faulty fields, this much of the finding still goes to clashes among other fields."""
OPTIMISM = 0.7
"""An item's priority is its log-odds plus this many standard deviations: an upper confidence bound."""
VARIETY = 0.3
"""The penalty on each further item with one suspect value, for as long as that value's worth is uncertain."""
EXPLORE_EVERY = 16
EXPLORERS = 12
"""Every sixteenth place goes to a suspect value that has hardly been asked about, so many times in one order."""

_SPARSE_PARTS = ("data", "indices", "indptr")
_PLAIN_ARRAYS = ("places", "prior", "suspect_field", "suspect_value", "at_stake", "first_alike", "tie_break", "urgent")


@dataclass(frozen=True, kw_only=True)
class Learner:
    """A logistic model of which items are findings, with the ranking as its prior.

        log-odds(item) = prior(rank) + features(item) · effects,    effects ~ Normal(0, 1)

    It holds what depends only on a ranking's pool, which is nearly all the work, so a worklist stores it once. It keeps
    nothing from one set of labels to the next.
    """

    stored_format: ClassVar[str] = "logistic-2"
    """Changed whenever the arrays change their shape or meaning. Stored learners are then built again."""

    names: list[str]
    """The columns that the features are about."""
    values: sparse.csr_array
    """Items by features, as in `Features`."""
    places: np.ndarray
    prior: np.ndarray
    """Each item's log-odds of being a finding, before any verdict."""
    suspect_field: np.ndarray
    """A number for the field that the ranking blames in each item, or 0."""
    suspect_value: np.ndarray
    """A number for that field's value or for the item's cause, or 0."""
    at_stake: np.ndarray
    """The log of how many findings are expected among the items with the same suspect value."""
    first_alike: np.ndarray
    """The position of the first item with the same values."""
    tie_break: np.ndarray
    urgent: np.ndarray
    """Which items come before all others, in the ranking's order."""

    @classmethod
    def of(
        cls,
        scores: np.ndarray,
        features: Sequence[Features],
        *,
        keys: np.ndarray,
        tie_keys: np.ndarray,
        suspect_field: np.ndarray,
        suspect_value: np.ndarray,
        names: Sequence[str] = (),
        urgent: np.ndarray | None = None,
    ) -> Self:
        """The learner of a pool. Only the order of `scores` matters, and copies of an item share their `keys`."""
        prior = prior_of(scores)
        calibration = sparse.csr_array(np.column_stack([np.full(len(scores), 0.7), 0.25 * prior]))
        parts = [Features(calibration, np.full((2, 2), NONE)), *features]
        likely_findings = np.bincount(suspect_value, sigmoid(prior) * (suspect_value > 0))
        _, first, alike = np.unique(keys, return_index=True, return_inverse=True)
        return cls(
            names=list(names),
            values=sparse.hstack([part.values for part in parts], format="csr"),
            places=np.vstack([part.places for part in parts]),
            prior=prior,
            suspect_field=suspect_field,
            suspect_value=suspect_value,
            at_stake=np.log1p(likely_findings)[suspect_value],
            first_alike=first[alike],
            tie_break=tie_keys / 2.0**94,
            urgent=np.zeros(len(scores), bool) if urgent is None else urgent,
        )

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {
            "names": np.frombuffer(json.dumps(self.names).encode(), np.uint8),
            **{f"values.{part}": getattr(self.values, part) for part in _SPARSE_PARTS},
            **{name: getattr(self, name) for name in _PLAIN_ARRAYS},
        }

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray]) -> Self:
        shape = len(arrays["prior"]), len(arrays["places"])
        return cls(
            names=json.loads(arrays["names"].tobytes()),
            values=sparse.csr_array(tuple(arrays[f"values.{part}"] for part in _SPARSE_PARTS), shape),
            **{name: arrays[name] for name in _PLAIN_ARRAYS},
        )

    @cached_property
    def squares(self) -> sparse.csr_array:
        return sparse.csr_array((self.values.data**2, self.values.indices, self.values.indptr), self.values.shape)

    def priorities(self, labels: pd.DataFrame) -> np.ndarray:
        """One number for each item of the pool. Higher is asked sooner.

        `labels` has `position` in the pool, `finding`, and the `fields` that the expert marked, if any.
        """
        asked = labels["position"].to_numpy(int)
        log_odds, deviation = self._posterior(asked, labels)
        # The first items keep close to the ranking.
        optimism = OPTIMISM * min(len(asked) / 20, 1)
        variety = VARIETY * min((len(asked) + 8) / 28, 1)
        priority = log_odds + optimism * deviation + self.tie_break
        # Copies of an item, asked or not, would use up its suspect value's turns.
        is_waiting = self.first_alike == np.arange(len(priority))
        is_waiting[self.first_alike[asked]] = False
        waiting = _highest_first(np.flatnonzero(is_waiting), priority)
        turn = pd.Series(waiting).groupby(self.suspect_value[waiting]).cumcount().to_numpy()
        change = np.zeros(len(priority))
        change[waiting] = -variety * deviation[waiting] * np.log1p(turn)
        priority += change[self.first_alike]
        priority = self._with_exploration(priority, _highest_first(waiting, priority), log_odds, asked)
        return np.where(self.urgent, priority.max() + 1 + self.prior - self.prior.min(), priority)

    def _posterior(self, asked: np.ndarray, labels: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """Each item's log-odds of being a finding, and roughly their standard deviation."""
        judged = self._weighted_by_marks(self.values[asked], labels)
        effects = np.zeros(judged.shape[1])
        taught = np.unique(judged.indices)
        if len(asked):
            effects[taught] = fitted_effects(judged[:, taught], self.prior[asked], labels["finding"].to_numpy(bool))
        variances = 1 / (1 + 0.2 * judged.power(2).sum(axis=0))
        return self.prior + self.values @ effects, np.sqrt(self.squares @ variances)

    def _weighted_by_marks(self, judged: sparse.csr_array, labels: pd.DataFrame) -> sparse.csr_array:
        for row, (finding, names) in enumerate(zip(labels["finding"], labels["fields"], strict=True)):
            if finding and (marked := [self.names.index(name) for name in names if name in self.names]):
                cells = slice(*judged.indptr[row : row + 2])
                about_marked = np.isin(self.places[judged.indices[cells]], [*marked, NONE]).any(axis=1)
                judged.data[cells] *= np.where(about_marked, 1, UNMARKED_WEIGHT)
        return judged

    def _with_exploration(
        self, priority: np.ndarray, waiting: np.ndarray, odds: np.ndarray, asked: np.ndarray
    ) -> np.ndarray:
        """Give every sixteenth place to a suspect value that has hardly been asked about and has many items."""
        promise = (
            odds
            + 1.5 * self.at_stake
            - 4 * np.log1p(_times_asked(self.suspect_value, asked))
            - 0.5 * np.log1p(_times_asked(self.suspect_field, asked))
        )
        # Counted from the first verdict, so that the share holds however often the order is made anew.
        first_place = EXPLORE_EVERY - 1 - len(asked) % EXPLORE_EVERY
        later = waiting[first_place + 1 :]
        best = pd.Series(promise[later], later).groupby(self.suspect_value[later]).idxmax().to_numpy(int)
        explorers = _highest_first(best, promise)[:EXPLORERS]
        displaced = waiting[~np.isin(waiting, explorers)][first_place :: EXPLORE_EVERY - 1]
        for explorer, item in zip(explorers, displaced, strict=False):
            priority[explorer] = max(priority[explorer], np.nextafter(priority[item], np.inf))
        return priority


def prior_of(scores: np.ndarray) -> np.ndarray:
    """The log-odds before any verdict: an item at 2% of the way down the ranking is as likely a finding as not."""
    size = len(scores)
    return 1.2 * np.log((0.02 * size + 5) / (pd.Series(-scores).rank().to_numpy() + 0.003 * size + 1))


def fitted_effects(values: sparse.csr_array, prior: np.ndarray, findings: np.ndarray) -> np.ndarray:
    """The most probable effects under standard normal priors, where any answer may simply be wrong."""
    from scipy.optimize import minimize

    signs = np.where(findings, 1, -1)
    transposed = values.T

    def loss(effects: np.ndarray) -> tuple[float, np.ndarray]:
        right = sigmoid(signs * (prior + values @ effects))
        answered = WRONG_ANSWERS + (1 - 2 * WRONG_ANSWERS) * right
        logit_gradient = signs * (1 - 2 * WRONG_ANSWERS) * right * (1 - right) / answered
        return effects @ effects / 2 - np.log(answered).sum(), effects - transposed @ logit_gradient

    options = {"maxiter": 50, "ftol": 1e-6}
    return minimize(loss, np.zeros(values.shape[1]), jac=True, method="L-BFGS-B", options=options).x


def sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def _highest_first(rows: np.ndarray, values: np.ndarray) -> np.ndarray:
    return rows[np.argsort(-values[rows], kind="stable")]


def _times_asked(groups: np.ndarray, asked: np.ndarray) -> np.ndarray:
    return np.bincount(groups[asked], minlength=groups.max() + 1)[groups]

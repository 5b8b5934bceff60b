"""Networks trained on folds, so that each record is judged only by networks that have not seen it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from scoring.order import seeded_hash
from scoring.progress import Progress
from scoring.records.conflict.layout import Layout
from scoring.records.conflict.network import Network
from scoring.records.conflict.training import Effort, train
from scoring.threads import one_blas_thread

RECORDS_AT_ONCE = 256
NARROW_SHARE = 0.25
"""A table is narrow if less than this share of its records has no twin."""


class Predictions(NamedTuple):
    """What the networks predict for each cell, as records by fields."""

    log_probability: np.ndarray
    """log P(value | the rest of the record). A number counts with the ranges beside it, since an edge is arbitrary."""
    doubt: np.ndarray
    """The collision entropy of the prediction: 0 where the rest of the record leaves only one value."""


@dataclass(frozen=True)
class Ensemble:
    layout: Layout
    rounds: list[list[Network]]
    seed: int
    probability_floor: float
    """A few records cannot show a value to be nearly impossible, however sure a network is."""

    @classmethod
    def fit(
        cls, sample: np.ndarray, layout: Layout, log_shares: np.ndarray, effort: Effort, seed: int, progress: Progress
    ) -> Self:
        """Train a network for each round and fold. Twins must be next to each other in the sample."""
        random = np.random.default_rng(seed)
        keys = record_keys(sample, seed)
        further_twin = _further_twins(keys)
        folds = effort.folds(len(sample))
        rounds: list[list[Network]] = [[] for _ in range(effort.rounds)]
        with one_blas_thread():
            for round_, fold in np.ndindex(effort.rounds, folds):
                seen = (folds_of(keys, round_, folds) != fold) | further_twin
                records = sample[seen] if seen.any() else sample
                rounds[round_].append(train(records, layout, log_shares, random, effort.steps))
                progress((round_ * folds + fold + 1) / (effort.rounds * folds))
        return cls(layout, rounds, seed, (3 / len(sample)) ** 2)

    def predict(self, levels: np.ndarray) -> Predictions:
        """Context can make a value likelier, as a hospital's habit does, but never less likely."""
        plain = self._predict(levels, with_context=False)
        if not self.layout.is_context.any():
            return plain
        informed = self._predict(levels, with_context=True)
        return Predictions(np.maximum(plain.log_probability, informed.log_probability), plain.doubt)

    def predict_roughly(self, levels: np.ndarray) -> Predictions:
        """By the first round alone, and without context."""
        return replace(self, rounds=self.rounds[:1])._predict(levels, with_context=False)

    def _predict(self, levels: np.ndarray, *, with_context: bool) -> Predictions:
        log_probability = np.zeros(levels.shape)
        doubt = np.zeros(levels.shape)
        for round_ in range(len(self.rounds)):
            for rows, odds in self._odds(levels, round_, with_context=with_context):
                totals = self.layout.in_field @ odds
                cells = levels[rows].T * len(rows) + np.arange(len(rows))
                probabilities = (self.layout.near @ odds).take(cells) / totals
                log_probability[rows] += np.log(probabilities + self.probability_floor).T
                squares = self.layout.in_field @ np.square(odds, out=odds)
                doubt[rows] -= np.log(squares / totals**2).T
        return Predictions(log_probability / len(self.rounds), doubt / len(self.rounds))

    def likeliest(self, levels: np.ndarray, fields: np.ndarray) -> np.ndarray:
        """For each record, the likeliest level of one field other than the level that it holds."""
        best = np.empty(len(levels), int)
        for rows, odds in self._odds(levels, 0, with_context=False):
            odds[levels[rows, fields[rows]], np.arange(len(rows))] = -1
            for field in np.unique(fields[rows]):
                asked = np.flatnonzero(fields[rows] == field)
                block = self.layout.blocks[field]
                best[rows[asked]] = block.start + odds[block.start : block.stop - 1, asked].argmax(axis=0)
        return best

    def pushes(self, levels: np.ndarray, towards: int) -> np.ndarray:
        """For each record and field, the log-odds by which its value favours this level over the record's own."""
        field = self.layout.level_fields[towards]
        inputs = np.where(self.layout.is_context, self.layout.other_levels, levels)
        return np.mean([each.pushes(inputs, field, towards, self.layout.other_levels) for each in self.rounds[0]], 0)

    def _odds(self, levels: np.ndarray, round_: int, *, with_context: bool) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Blocks of records, each with the odds from the network that has not seen them."""
        folds = folds_of(record_keys(levels, self.seed), round_, len(self.rounds[round_]))
        inputs = levels if with_context else np.where(self.layout.is_context, self.layout.other_levels, levels)
        with one_blas_thread():
            for fold, network in enumerate(self.rounds[round_]):
                held_out = np.flatnonzero(folds == fold)
                for start in range(0, len(held_out), RECORDS_AT_ONCE):
                    rows = held_out[start : start + RECORDS_AT_ONCE]
                    yield rows, network.exact_odds(inputs[rows].T)


def record_keys(levels: np.ndarray, seed: int) -> np.ndarray:
    """A seeded hash of each record's levels, which twins share."""
    keys = np.zeros(len(levels), np.uint64)
    hashes = level_hashes(levels.max(initial=0) + 1, seed)
    for column in levels.T:
        keys += hashes[column]
    return keys


def level_hashes(count: int, seed: int) -> np.ndarray:
    return seeded_hash(np.arange(count), seed)


def folds_of(keys: np.ndarray, round_: int, count: int) -> np.ndarray:
    return seeded_hash(keys, round_) % count


def _further_twins(keys: np.ndarray) -> np.ndarray:
    """The copies of a record that stay in training although its fold is held out.

    A faulty record that was copied must not vouch for itself. But where a record is a large part of the table, or the
    table is so narrow that most records have many twins, the copies are all that shows the combination to be common.
    """
    narrow = (np.unique(keys, return_counts=True)[1] == 1).sum() < NARROW_SHARE * len(keys)
    held_out = 1 if narrow else max(1, min(len(keys) // 20, max(64, len(keys) // 300)))
    return np.append(np.zeros(held_out, bool), keys[held_out:] == keys[:-held_out])

"""Trains one network of the conflict detector. benchmarks/backpropagation.py shows why it does without torch."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from scoring.exact import on_grid
from scoring.records.conflict.adam import Adam
from scoring.records.conflict.layout import CODES_PER_TABLE, Layout
from scoring.records.conflict.network import Batch, Network, Parametrisation

HIDDEN_UNITS = 64
BATCH_SIZE = 128
LEARNING_RATE = 0.012
WARM_UP_STEPS = 10
WEIGHT_DECAY = 3.0
"""Divided by the number of records, so it acts as a prior that a large table outweighs."""
FIELD_DROPOUT = 0.05
CONTEXT_DROPOUT = 0.5
"""So many records are seen without any context, since a network predicts both with and without it."""
UNIT_DROPOUT = 0.2
FAULT_RATE = 0.006
"""The prior odds of a fault. A record counts half if a value's probability is this share of what it usually is."""
UNWEIGHTED_SHARE = 0.3
"""The share of the steps in which every record counts in full, since the network cannot judge them yet."""
RUNNING_DECAY = 0.98
"""A value's usual probability is averaged over about the last 50 batches, so it follows the network as it learns."""
FEW_RECORDS = 1_000
"""So few take little training, however many columns they have, so none of it is spared."""
COUNTED_AMONG = 20_000


@dataclass(frozen=True)
class Effort:
    """How much work goes into one group of columns."""

    records: int = 100_000
    """Fitting uses at most this many, which bounds its time and the model's size."""
    rounds: int = 2
    """Each round has other folds, so a record's prediction is the mean of this many networks."""
    steps: int = 400
    """Of training, for a table that is neither small nor large."""
    most_folds: int = 5
    """Where the table has more than `FEW_RECORDS`."""
    counted: int = 5_000
    """Reasons seek counts for so many records, those with the worst conflicts, in each `COUNTED_AMONG`."""
    codes: int = CODES_PER_TABLE
    """The group's columns share so many levels."""

    def counted_share(self, records: int) -> float:
        return min(1, self.counted / min(records, COUNTED_AMONG))

    def folds(self, records: int) -> int:
        """The number of folds. More leave more records to learn from, which only a small table needs."""
        folds = 5 if records < 8_000 else 4 if records < 16_000 else 3
        return folds if records <= FEW_RECORDS else min(folds, self.most_folds)


def train(
    levels: np.ndarray, layout: Layout, log_shares: np.ndarray, random: np.random.Generator, steps: int = Effort.steps
) -> Network:
    """Maximise the likelihood of every field by Adam, with a rate that warms up and then falls to nothing."""
    embedding_rows = 2 * len(layout.traits)
    weights = initial_weights(layout, random)
    optimiser = Adam(weights)
    rates = learning_rates(len(levels), steps)
    soundness = Soundness(layout, np.exp(log_shares), np.ones(len(log_shares)), int(UNWEIGHTED_SHARE * len(rates)))
    with_dropout = Parametrisation(layout, log_shares, FIELD_DROPOUT, UNIT_DROPOUT)
    for rate, batch in zip(rates, batches(levels, layout, len(rates), random), strict=True):
        gradient = with_dropout.gradient(weights, batch, soundness.record_weights)
        gradient[:embedding_rows] += WEIGHT_DECAY / len(levels) * weights[:embedding_rows]
        optimiser.step(gradient, rate)
    return Parametrisation(layout, log_shares).network(on_grid(weights))


def initial_weights(layout: Layout, random: np.random.Generator) -> np.ndarray:
    """The output embeddings start at 0, so the first prediction is each value's share."""
    traits = len(layout.traits)
    weights = np.zeros((2 * traits + len(layout.blocks), HIDDEN_UNITS), np.float32)
    weights[:traits] = random.normal(0, 0.1, (traits, HIDDEN_UNITS))
    weights[2 * traits :] = 0.1
    return weights


def learning_rates(records: int, usual_steps: int = Effort.steps) -> list[float]:
    """Each step's rate, for twenty passes over a small table and 1.5 over a large one. More would learn the faults."""
    per_pass = records / BATCH_SIZE
    steps = int(max(min(40, 10 + records), min(20 * per_pass, usual_steps), 1.5 * per_pass))
    return [LEARNING_RATE * min(1, (step + 1) / WARM_UP_STEPS, 2 * (1 - step / steps)) for step in range(steps)]


def batches(levels: np.ndarray, layout: Layout, steps: int, random: np.random.Generator) -> Iterator[Batch]:
    size = min(BATCH_SIZE, len(levels))
    dropped_levels = layout.other_levels[:, None]
    order = np.concatenate([random.permutation(len(levels)) for _ in range(steps * size // len(levels) + 1)])
    for rows in order[: steps * size].reshape(steps, size):
        targets = levels[rows].T.astype(np.intp, order="C")
        is_dropped = random.random(targets.shape, np.float32) < FIELD_DROPOUT
        is_dropped[layout.is_context, : int(CONTEXT_DROPOUT * size)] = True
        inputs = np.where(is_dropped, dropped_levels, targets)
        yield Batch(targets, inputs, random.random((size, HIDDEN_UNITS), np.float32) < UNIT_DROPOUT)


@dataclass
class Soundness:
    """Weighs a record by its probability of being sound, so that a repeated fault is not learned as normal."""

    layout: Layout
    probability_sums: np.ndarray
    holders: np.ndarray
    unweighted_steps: int

    def record_weights(self, levels: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
        self.probability_sums = RUNNING_DECAY * self.probability_sums + self.layout.count(levels, probabilities)
        self.holders = RUNNING_DECAY * self.holders + self.layout.count(levels)
        self.unweighted_steps -= 1
        if self.unweighted_steps >= 0:
            return np.ones(levels.shape[1])
        usual = self.probability_sums[levels] / self.holders[levels]
        return 1 / (1 + FAULT_RATE * (usual / probabilities)[~self.layout.is_context].sum(axis=0))

"""A small network that predicts every field of a record from all the others, in one pass.

    hidden_j = relu(sum of reading[x_i] over i ≠ j, + bias_j)
    P(x_j = v | rest) ∝ P(v) · exp(writing[v] · hidden_j)

A level's vectors are sums over its traits, so a rare code borrows from its family and a number from its neighbours.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from scoring.exact import exact_product, on_grid
from scoring.records.conflict.layout import Layout

HIDDEN = 64
BATCH = 128
LEARNING_RATE = 0.012
WEIGHT_DECAY = 3.0
FIELD_DROPOUT = 0.05
UNIT_DROPOUT = 0.2
FAULT_RATE = 0.006
"""A record counts half in training when one of its values fits this much worse than that value usually does."""
TRUSTING_SHARE = 0.3
"""The share of the steps in which every record counts in full, since the network cannot judge them yet."""
WIDEST_LOGIT = 30
"""Within it, single precision neither overflows nor gets to the subnormal numbers, which are slow."""


@dataclass(frozen=True)
class Network:
    reading: np.ndarray
    """For each level, less its field's bias. Taking that from a record's sum then leaves the bias in."""
    writing: np.ndarray
    biases: np.ndarray
    """The sum of the fields' biases."""
    log_shares: np.ndarray
    blocks: list[slice]

    def hidden(self, levels: np.ndarray, dropped_units: np.ndarray | None = None) -> np.ndarray:
        """Fields by records by units, from levels as fields by records."""
        own = self.reading.take(levels, axis=0)
        whole = own.sum(axis=0) + self.biases
        if dropped_units is not None:
            whole -= dropped_units * np.float32(1e30)
        return np.maximum(np.subtract(whole, own, out=own), np.zeros_like(whole), out=own)

    def odds(self, hidden: np.ndarray) -> np.ndarray:
        """Levels by records: in proportion to the chance of each level, given the record's other fields."""
        logits = np.empty((len(self.writing), hidden.shape[1]), hidden.dtype)
        for block, units in zip(self.blocks, hidden, strict=True):
            # OpenBLAS has a quicker way for small matrices if both are in this order.
            np.dot(np.asfortranarray(self.writing[block]), units.T, out=logits[block])
        return self._odds_from(logits)

    def exact_odds(self, levels: np.ndarray) -> np.ndarray:
        """The `odds` of a trained network, which for each record are the same in any batch."""
        logits = np.empty((len(self.writing), levels.shape[1]), np.float32)
        for block, units in zip(self.blocks, self.hidden(levels), strict=True):
            logits[block] = exact_product(self.writing[block], units.T)
        return self._odds_from(logits)

    def _odds_from(self, logits: np.ndarray) -> np.ndarray:
        logits += self.log_shares[:, None]
        return np.exp(logits.clip(-WIDEST_LOGIT, WIDEST_LOGIT, out=logits), out=logits)


Weigh = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""From the level and the predicted chance of each cell, as fields by records, to the weight of each record."""


class Batch(NamedTuple):
    levels: np.ndarray
    """Fields by records."""
    given: np.ndarray
    """The same, but a field that is dropped has its level for other values, which has no traits."""
    dropped_units: np.ndarray


class Wiring:
    """A network is linear in the trained weights: reading and writing for each trait, and each field's bias."""

    def __init__(self, layout: Layout, log_shares: np.ndarray, field_dropout: float = 0, unit_dropout: float = 0):
        self.layout, self.log_shares = layout, log_shares
        every_field = sparse.csr_array(np.ones((1, len(layout.blocks)), np.float32))
        parts = [
            [layout.has_trait / (1 - field_dropout), None, -layout.in_field.T],
            [None, layout.has_trait / (1 - unit_dropout), None],
            [None, None, every_field],
        ]
        self.forward = sparse.block_array(parts, format="csr", dtype=np.float32)
        self.backward = self.forward.T.tocsr()

    def network(self, weights: np.ndarray) -> Network:
        vectors, levels = self.forward @ weights, len(self.log_shares)
        return Network(vectors[:levels], vectors[levels:-1], vectors[-1], self.log_shares, self.layout.blocks)

    def gradient(self, weights: np.ndarray, batch: Batch, weigh: Weigh) -> np.ndarray:
        """Of the mean of −log P(field | rest), summed over the fields, with the weight that each record is given."""
        network, records = self.network(weights), batch.levels.shape[1]
        hidden = network.hidden(batch.given, batch.dropped_units)
        error, cells = network.odds(hidden), (batch.levels * records + np.arange(records))
        totals = self.layout.in_field @ error
        shares = (weigh(batch.levels, error.take(cells) / totals) / records).astype(error.dtype)
        error.ravel()[cells] -= totals
        error *= (shares / totals).take(self.layout.places, axis=0)

        by_writing, by_hidden = np.empty_like(network.writing), np.empty_like(hidden)
        for block, units, by_units in zip(network.blocks, hidden, by_hidden, strict=True):
            np.dot(error[block], units, out=by_writing[block])
            np.dot(error[block].T, network.writing[block], out=by_units)
        by_hidden *= hidden > 0
        by_whole = by_hidden.sum(axis=0)
        by_cell = np.subtract(by_whole, by_hidden, out=by_hidden).reshape(cells.size, -1)
        holders = np.ones(cells.size, np.float32), batch.given.ravel(), np.arange(cells.size + 1)
        by_reading = sparse.csc_array(holders, shape=(len(error), cells.size)) @ by_cell
        return self.backward @ np.vstack([by_reading, by_writing, by_whole.sum(axis=0)])


def train(levels: np.ndarray, layout: Layout, log_shares: np.ndarray, random: np.random.Generator) -> Network:
    """Adam on the likelihood of every field, with a rate that warms up and then falls to nothing."""
    traits, steps = len(layout.traits), _steps(len(levels))
    weights = np.zeros((2 * traits + len(layout.blocks), HIDDEN), np.float32)
    weights[:traits] = random.normal(0, 0.1, (traits, HIDDEN))
    weights[2 * traits :] = 0.1
    adam = _Adam(np.zeros_like(weights), np.zeros_like(weights))
    trust = _Trust(layout, np.exp(log_shares), np.ones(len(log_shares)), int(TRUSTING_SHARE * steps))
    wiring = Wiring(layout, log_shares, FIELD_DROPOUT, UNIT_DROPOUT)
    for step, batch in enumerate(_batches(levels, layout, steps, random), 1):
        slope = wiring.gradient(weights, batch, trust.weigh)
        slope[: 2 * traits] += WEIGHT_DECAY / len(levels) * weights[: 2 * traits]
        adam.descend(weights, slope, LEARNING_RATE * min(1, step / 10, 2 * (1 - (step - 1) / steps)))
    return Wiring(layout, log_shares).network(on_grid(weights))


@dataclass
class _Trust:
    """Weighs a record by its chance of being sound, so that a repeated fault is not learned as normal."""

    layout: Layout
    chances: np.ndarray
    holders: np.ndarray
    trusting_steps: int

    def weigh(self, levels: np.ndarray, chances: np.ndarray) -> np.ndarray:
        self.chances = 0.98 * self.chances + self.layout.count(levels, chances)
        self.holders = 0.98 * self.holders + self.layout.count(levels)
        self.trusting_steps -= 1
        if self.trusting_steps >= 0:
            return np.ones(levels.shape[1])
        usual = self.chances[levels] / self.holders[levels]
        return 1 / (1 + FAULT_RATE * (usual / chances).sum(axis=0))


@dataclass
class _Adam:
    """Kingma and Ba's optimiser, on decaying sums and in place."""

    slopes: np.ndarray
    squares: np.ndarray
    steps: int = 0

    def descend(self, weights: np.ndarray, slope: np.ndarray, rate: float) -> None:
        self.steps += 1
        self.slopes *= 0.9
        self.slopes += slope
        self.squares *= 0.99
        self.squares += np.square(slope, out=slope)
        move = np.sqrt(self.squares, out=slope)
        move += 0.003
        np.divide(self.slopes, move, out=move)
        move *= rate * (1 - 0.99**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        weights -= move


def _steps(records: int) -> int:
    """Twenty passes over a small table, one and a half over a large one. Longer training learns the faults too."""
    batches = records / BATCH
    return int(max(min(40, 10 + records), min(20 * batches, 400), 1.5 * batches))


def _batches(levels: np.ndarray, layout: Layout, steps: int, random: np.random.Generator) -> Iterator[Batch]:
    size, dropped = min(BATCH, len(levels)), layout.other_levels[:, None]
    order = np.concatenate([random.permutation(len(levels)) for _ in range(steps * size // len(levels) + 1)])
    for rows in order[: steps * size].reshape(steps, size):
        batch = levels[rows].T.astype(np.intp, order="C")
        given = np.where(random.random(batch.shape, np.float32) < FIELD_DROPOUT, dropped, batch)
        yield Batch(batch, given, random.random((size, HIDDEN), np.float32) < UNIT_DROPOUT)

"""A small network that predicts every field of a record from all the others, in one pass.

    hidden_j = relu(sum of input_embedding[x_i] over i ≠ j, + bias_j)
    P(x_j = v | rest) ∝ P(v) · exp(output_embedding[v] · hidden_j)

A level's embeddings are sums over its traits, so a rare code borrows from its family and a number from its neighbours.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from scoring.exact import exact_product
from scoring.records.conflict.layout import Layout

LOGIT_LIMIT = 30
"""Within ± this, single precision neither overflows nor gets to the subnormal numbers, which are slow."""

RecordWeights = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""Maps each cell's level and predicted probability, as fields by records, to each record's weight in the loss."""


@dataclass(frozen=True)
class Network:
    input_embedding: np.ndarray
    """Each level's vector, less its field's bias. Taking that from a record's sum then leaves the bias in."""
    output_embedding: np.ndarray
    bias_sum: np.ndarray
    log_shares: np.ndarray
    blocks: list[slice]

    def hidden(self, levels: np.ndarray, dropped_units: np.ndarray | None = None) -> np.ndarray:
        """The hidden layer as fields by records by units, from levels as fields by records."""
        embedded = self.input_embedding.take(levels, axis=0)
        total = embedded.sum(axis=0) + self.bias_sum
        if dropped_units is not None:
            total -= dropped_units * np.float32(1e30)
        return np.maximum(np.subtract(total, embedded, out=embedded), np.zeros_like(total), out=embedded)

    def odds(self, hidden: np.ndarray) -> np.ndarray:
        """The unnormalised probability of each level given the record's other fields, as levels by records."""
        logits = np.empty((len(self.output_embedding), hidden.shape[1]), hidden.dtype)
        for block, units in zip(self.blocks, hidden, strict=True):
            # OpenBLAS has a quicker way for small matrices if both are in this order.
            np.dot(np.asfortranarray(self.output_embedding[block]), units.T, out=logits[block])
        return self._odds_from(logits)

    def exact_odds(self, levels: np.ndarray) -> np.ndarray:
        """The `odds` of a trained network, which for each record are the same in any batch."""
        logits = np.empty((len(self.output_embedding), levels.shape[1]), np.float32)
        for block, units in zip(self.blocks, self.hidden(levels), strict=True):
            logits[block] = exact_product(self.output_embedding[block], units.T)
        return self._odds_from(logits)

    def pushes(self, levels: np.ndarray, field: int, towards: int, other_levels: np.ndarray) -> np.ndarray:
        """How far each field's value moves the log-odds of one field from its own level to another, to first order.

        `levels` and the result are records by fields.
        """
        embedded = self.input_embedding[levels]
        is_active = embedded.sum(axis=1) + self.bias_sum > embedded[:, field]
        direction = (self.output_embedding[towards] - self.output_embedding[levels[:, field]]) * is_active
        return ((embedded - self.input_embedding[other_levels]) * direction[:, None]).sum(axis=2, dtype=float)

    def _odds_from(self, logits: np.ndarray) -> np.ndarray:
        logits += self.log_shares[:, None]
        return np.exp(logits.clip(-LOGIT_LIMIT, LOGIT_LIMIT, out=logits), out=logits)


class Batch(NamedTuple):
    levels: np.ndarray
    """The targets, as fields by records."""
    inputs: np.ndarray
    """The targets again, but a dropped field has its level for other values, which has no traits."""
    dropped_units: np.ndarray


class Parametrisation:
    """The linear map from the trained weights to a `Network`.

    The rows of the weights are each trait's input embedding, each trait's output embedding, and each field's bias.
    """

    def __init__(self, layout: Layout, log_shares: np.ndarray, field_dropout: float = 0, unit_dropout: float = 0):
        self.layout = layout
        self.log_shares = log_shares
        every_field = sparse.csr_array(np.ones((1, len(layout.blocks)), np.float32))
        parts = [
            [layout.has_trait / (1 - field_dropout), None, -layout.in_field.T],
            [None, layout.has_trait / (1 - unit_dropout), None],
            [None, None, every_field],
        ]
        self.matrix = sparse.block_array(parts, format="csr", dtype=np.float32)
        self.transposed = self.matrix.T.tocsr()

    def network(self, weights: np.ndarray) -> Network:
        vectors = self.matrix @ weights
        levels = len(self.log_shares)
        return Network(vectors[:levels], vectors[levels:-1], vectors[-1], self.log_shares, self.layout.blocks)

    def gradient(self, weights: np.ndarray, batch: Batch, record_weights: RecordWeights) -> np.ndarray:
        """The gradient of the loss: −log P(field | rest), summed over the clinical fields, in a weighted mean."""
        network = self.network(weights)
        records = batch.levels.shape[1]
        targets = batch.levels * records + np.arange(records)
        hidden = network.hidden(batch.inputs, batch.dropped_units)
        odds = network.odds(hidden)
        totals = self.layout.in_field @ odds
        shares = (record_weights(batch.levels, odds.take(targets) / totals) / records).astype(odds.dtype)

        # Softmax less one-hot, computed in place.
        logit_gradient = odds
        logit_gradient.ravel()[targets] -= totals
        totals[self.layout.is_context] = np.inf
        logit_gradient *= (shares / totals).take(self.layout.level_fields, axis=0)

        output_gradient = np.empty_like(network.output_embedding)
        hidden_gradient = np.empty_like(hidden)
        for block, units, unit_gradient in zip(network.blocks, hidden, hidden_gradient, strict=True):
            np.dot(logit_gradient[block], units, out=output_gradient[block])
            np.dot(logit_gradient[block].T, network.output_embedding[block], out=unit_gradient)
        hidden_gradient *= hidden > 0
        total_gradient = hidden_gradient.sum(axis=0)
        cell_gradient = np.subtract(total_gradient, hidden_gradient, out=hidden_gradient).reshape(targets.size, -1)
        one_hot = np.ones(targets.size, np.float32), batch.inputs.ravel(), np.arange(targets.size + 1)
        input_gradient = sparse.csc_array(one_hot, shape=(len(odds), targets.size)) @ cell_gradient
        return self.transposed @ np.vstack([input_gradient, output_gradient, total_gradient.sum(axis=0)])

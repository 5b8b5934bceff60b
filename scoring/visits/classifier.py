"""Weighs the evidence about an edge: networks of one hidden layer that tell planted edges from the others."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from scoring.adam import Adam
from scoring.exact import rowwise_product
from scoring.visits.table import JUDGED

NETWORKS = 2
HIDDEN_UNITS = 64
BATCH_SIZE = 256
MOST_STEPS = 2500
LEARNING_RATE = 0.01
ADAM_EPSILON = 1e-5
WEIGHT_DECAY = 0.2
"""Divided by the root of the number of planted edges, since more examples need less restraint."""
SMALLEST_WEIGHT = 1e-9
"""Unused weights would decay to subnormal numbers, which are slow."""


@dataclass(frozen=True)
class Classifier:
    """The mean logit of a few networks, on standardised evidence."""

    mean: np.ndarray
    scale: np.ndarray
    networks: list[np.ndarray]
    """Each holds the hidden layer's weights, and in its last row those of the output."""

    @classmethod
    def fit(cls, evidence: np.ndarray, planted: np.ndarray, offsets: np.ndarray, random: np.random.Generator) -> Self:
        if planted.all() or not planted.any():
            return cls(np.zeros(evidence.shape[1]), np.ones(evidence.shape[1]), [])
        classifier = cls(evidence.mean(axis=0), evidence.std(axis=0) + 1e-3, [])
        inputs = classifier._inputs(evidence).astype(np.float32)
        classifier.networks.extend(train(inputs, planted, offsets, random) for _ in range(NETWORKS))
        return classifier

    def log_ratio(self, evidence: np.ndarray) -> np.ndarray:
        """The log of how much likelier the evidence is for a wrong edge than for a right one."""
        inputs = self._inputs(evidence.astype(float))
        total = np.zeros(len(inputs))
        for weights in self.networks:
            total += rowwise_product(np.maximum(rowwise_product(inputs, weights[:-1]), 0), weights[-1])
        return total / NETWORKS

    def _inputs(self, evidence: np.ndarray) -> np.ndarray:
        return np.c_[(evidence - self.mean) / self.scale, np.ones(len(evidence))]


@dataclass(frozen=True)
class EdgeClassifier:
    """The mean of a classifier for the edge's type and one for both types, from which the scarcer type gains."""

    of_type: list[Classifier]
    of_both: Classifier

    @classmethod
    def fit(cls, evidence: np.ndarray, types: np.ndarray, planted: np.ndarray, random: np.random.Generator) -> Self:
        offsets = _prior_log_odds(planted, types)
        rows_by_type = [types == node_type for node_type in range(len(JUDGED))]
        of_type = [Classifier.fit(evidence[rows], planted[rows], offsets[rows], random) for rows in rows_by_type]
        return cls(of_type, Classifier.fit(np.c_[evidence, types], planted, offsets, random))

    def log_ratio(self, evidence: np.ndarray, types: np.ndarray) -> np.ndarray:
        total = self.of_both.log_ratio(np.c_[evidence, types])
        for node_type, classifier in enumerate(self.of_type):
            total[types == node_type] += classifier.log_ratio(evidence[types == node_type])
        return total / 2


def _prior_log_odds(planted: np.ndarray, types: np.ndarray) -> np.ndarray:
    """For each edge, the log-odds that an edge of its type is planted."""
    return np.log((np.bincount(types, planted) + 1) / (np.bincount(types, ~planted) + 1)).astype(np.float32)[types]


def train(inputs: np.ndarray, planted: np.ndarray, offsets: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Minimise the logistic loss by Adam. The prior log-odds are an offset, so the network learns the ratio alone."""
    weights = random.normal(0, 0.1, (inputs.shape[1] + 1, HIDDEN_UNITS)).astype(np.float32)
    optimiser = Adam(weights, ADAM_EPSILON)
    decay = WEIGHT_DECAY / float(planted.sum()) ** 0.5
    steps = min(MOST_STEPS, 100 + len(inputs) // 25)
    for step, rows in enumerate(random.integers(len(inputs), size=(steps, BATCH_SIZE))):
        batch = inputs.take(rows, axis=0)
        hidden = np.maximum(batch @ weights[:-1], 0)
        probabilities = 0.5 + 0.5 * np.tanh((hidden @ weights[-1] + offsets[rows]) / 2)
        logit_gradient = (probabilities - planted[rows]) / BATCH_SIZE
        gradient = decay * weights
        gradient[:-1] += (batch.T * logit_gradient) @ (hidden > 0).astype(np.float32) * weights[-1]
        gradient[-1] += logit_gradient @ hidden
        optimiser.step(gradient, LEARNING_RATE * (1 - step / steps))
        weights[abs(weights) < SMALLEST_WEIGHT] = SMALLEST_WEIGHT
    return weights

"""Weighs the evidence about an edge: networks of one hidden layer that tell planted edges from the others."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from scoring.exact import rowwise_product
from scoring.threads import one_torch_thread
from scoring.visits.table import JUDGED

NETWORKS = 2
HIDDEN_UNITS = 64
BATCH_SIZE = 256
MOST_STEPS = 2500
LEARNING_RATE = 0.01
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
        classifier.networks.extend(_train(inputs, planted, offsets, random))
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


@one_torch_thread()
def _train(inputs: np.ndarray, planted: np.ndarray, offsets: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Train the networks side by side. The prior log-odds are an offset, so they learn the ratio alone."""
    import torch
    from torch.nn.functional import binary_cross_entropy_with_logits

    from scoring.torch_adam import Adam

    shapes = (NETWORKS, inputs.shape[1], HIDDEN_UNITS), (NETWORKS, 1, HIDDEN_UNITS)
    weights = [torch.from_numpy(random.normal(0, 0.1, shape)).float().requires_grad_() for shape in shapes]
    optimiser = Adam(weights, beta_2=0.99, epsilon=1e-6)
    decay = WEIGHT_DECAY / float(planted.sum()) ** 0.5
    steps = min(MOST_STEPS, 100 + len(inputs) // 25)
    examples = inputs, offsets, planted.astype(np.float32)
    for step, rows in enumerate(random.integers(len(inputs), size=(steps, NETWORKS, BATCH_SIZE))):
        batch, offset, target = (torch.from_numpy(each.take(rows, axis=0)) for each in examples)
        logits = (batch.bmm(weights[0]).relu_() * weights[1]).sum(2) + offset
        loss = binary_cross_entropy_with_logits(logits, target, reduction="sum") / BATCH_SIZE
        optimiser.step(torch.autograd.grad(loss, weights), LEARNING_RATE * (1 - step / steps), decay)
        for layer in weights:
            values = layer.detach().numpy()
            values[abs(values) < SMALLEST_WEIGHT] = SMALLEST_WEIGHT
    return torch.cat(weights, dim=1).detach().numpy()

"""A ridge regression of each code on the commonest other nodes, in closed form."""

import numpy as np
from scipy import sparse

from scoring.visits.evidence import in_blocks, sums_by_type
from scoring.visits.graph import Graph
from scoring.visits.table import JUDGED

PREDICTORS = 640
"""Fitting inverts a matrix of this size for each fold, in time that grows with its cube."""


def commonest(counts: np.ndarray) -> np.ndarray:
    """The positions of the `PREDICTORS` highest counts, in rising order."""
    return np.sort(np.argsort(-counts, kind="stable")[:PREDICTORS])


class Ridge:
    def __init__(self, graph: Graph, types: np.ndarray) -> None:
        counts = graph.edges.sum(axis=0)
        self.types = types[types < len(JUDGED)]
        self.common = commonest(counts)
        self.means = counts / max(len(graph), 1)
        self.shares = (counts[: len(self.types)] + 0.5) / (len(graph) + 1)
        covariance = (graph.edges[:, self.common].T @ graph.edges).toarray() - np.outer(counts[self.common], self.means)
        penalties = 4 * np.sqrt(counts[self.common] + 10) + 30
        inverse = np.linalg.inv(covariance[:, self.common] + np.diag(penalties))
        weights = inverse @ covariance
        # A node that is itself a predictor is regressed on the others alone.
        weights[:, self.common] = np.eye(len(inverse)) - inverse / np.diag(inverse)
        self.weights = np.ascontiguousarray(weights[:, : len(self.types)])
        self.intercepts = self.means[: len(self.types)] - self.means[self.common] @ self.weights

    def evidence(self, graph: Graph, visits: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        return in_blocks(self._predictions, graph, visits, nodes)

    def _predictions(self, edges: sparse.csr_array, visits: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        """How much each edge is expected, and how much the codes of its type are that its visit lacks."""
        expected = edges[:, self.common] @ self.weights + self.intercepts
        lacking = edges[:, : len(self.types)].toarray() == 0
        missed = expected.clip(0) * lacking
        most_missed = np.column_stack([missed[:, self.types == each].max(axis=1) for each in range(len(JUDGED))])
        own_type = visits, self.types[nodes]
        return np.c_[
            expected[visits, nodes],
            np.arcsinh(expected[visits, nodes] / self.shares[nodes]),
            np.log(sums_by_type(np.square(missed), self.types)[own_type] + 0.01),
            most_missed[own_type],
            np.log(sums_by_type(lacking * self.shares, self.types)[own_type] + 0.01),
        ]

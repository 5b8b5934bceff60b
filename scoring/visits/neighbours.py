"""What similar visits say about an edge: messages from a visit to its nodes, to their visits, and on to their codes."""

import numpy as np
from scipy import sparse

from scoring.visits.evidence import in_blocks, sums_by_type
from scoring.visits.graph import Graph
from scoring.visits.table import JUDGED

MOST_NEIGHBOURS = 2048
"""Only so many evenly spaced visits vote, which keeps the time linear in the visits."""
SHARPNESS = (7, 16)
"""One vote is of a wide circle of visits, and one of the nearest few."""
SIZE_PENALTY = 0.07
"""A large visit shares nodes with every other, so its similarity is lowered by this times the log of its size."""


class Neighbours:
    """A visit votes with the weight exp(sharpness × similarity), where sharing a rare node counts for more.

    Similarity is a sum over the shared nodes, so the edge's own part can be taken out of the votes exactly.
    The evidence also says how many votes go to codes that the visit lacks.
    """

    def __init__(self, graph: Graph, types: np.ndarray) -> None:
        edges = graph.edges[:: len(graph) // MOST_NEIGHBOURS + 1].astype(float)
        counts = edges.sum(axis=0)
        self.types = types[types < len(JUDGED)]
        self.shares = (counts + 0.5) / (edges.shape[0] + 1)
        weights = np.log((edges.shape[0] + 1) / (counts + 3)).clip(0.1)
        self.weights = weights * (counts.sum() + 1) / (counts @ weights + 1)
        self.penalties = SIZE_PENALTY * np.log1p(edges @ self.weights)
        self.holders = edges.T.tocsr()

    def evidence(self, graph: Graph, visits: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        return in_blocks(self._votes, graph, visits, nodes)

    def _votes(self, edges: sparse.csr_array, visits: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        sizes = np.diff(edges.indptr) + 3
        similarity = ((edges * self.weights).tocsr() @ self.holders).toarray() / sizes[:, None] - self.penalties
        closest = similarity.max(axis=1, initial=-1)
        own_part = self.weights[nodes] / sizes[visits]
        lacking = edges[:, : len(self.types)].toarray() == 0
        support = []
        gaps = [closest[visits]]
        for sharpness in SHARPNESS:
            weights = np.exp(sharpness * (similarity - closest[:, None]))
            votes = (self.holders[: len(self.types)] @ weights.T).T / weights.sum(axis=1).clip(1e-30)[:, None]
            in_favour = votes[visits, nodes] * np.exp(-sharpness * own_part)
            share = in_favour / (in_favour + (1 - votes[visits, nodes]).clip(1e-13))
            support.append(np.log((share / self.shares[nodes] + 0.01) / (1.01 - share)))
            gaps.append(np.log(sums_by_type(votes * lacking, self.types)[visits, self.types[nodes]] + 0.01))
        return np.stack(support + gaps, axis=1)

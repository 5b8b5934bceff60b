"""Evidence about a patient's edges always comes from a model that was fitted without that patient."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np
import pandas as pd
from scipy import sparse

from scoring.exact import rowwise_product
from scoring.progress import Progress, part_of
from scoring.visits.graph import Graph
from scoring.visits.table import JUDGED

VISITS_AT_ONCE = 256


class EvidenceModel(Protocol):
    def evidence(self, graph: Graph, visits: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        """A row of numbers for each of these edges of the graph."""


@dataclass(frozen=True)
class CrossFitted:
    models: list[EvidenceModel]
    seed: int

    @classmethod
    def fit(
        cls, fit: Callable[[Graph, Progress], EvidenceModel], graph: Graph, folds: int, seed: int, progress: Progress
    ) -> Self:
        fold_of = graph.folds(folds, seed)
        models = []
        for fold in range(folds):
            others = np.flatnonzero(fold_of != fold)
            models.append(fit(graph.take(others), part_of(progress, fold / folds, (fold + 1) / folds)))
            progress((fold + 1) / folds)
        return cls(models, seed)

    def evidence(self, graph: Graph, visits: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        positions = []
        rows = []
        for fold, edges, part, within in split_edges(graph, graph.folds(len(self.models), self.seed), visits):
            positions.append(edges)
            rows.append(self.models[fold].evidence(part, within, nodes[edges]).astype(np.float32))
        return np.concatenate(rows)[np.argsort(np.concatenate(positions))]


def split_edges(
    graph: Graph, part_of_visit: np.ndarray, visits: np.ndarray
) -> Iterator[tuple[int, np.ndarray, Graph, np.ndarray]]:
    """For each part that has any of these edges: its number, their positions, its graph and their visits in that."""
    members = pd.Series(part_of_visit).groupby(part_of_visit).indices
    for number, edges in pd.Series(visits).groupby(part_of_visit[visits]).indices.items():
        yield number, edges, graph.take(members[number]), np.searchsorted(members[number], visits[edges])


def in_blocks(
    work: Callable[[sparse.csr_array, np.ndarray, np.ndarray], np.ndarray],
    graph: Graph,
    visits: np.ndarray,
    nodes: np.ndarray,
) -> np.ndarray:
    """Gather evidence that needs a dense matrix of visits by codes. `work` gets a few visits at a time."""
    blocks = list(split_edges(graph, np.arange(len(graph)) // VISITS_AT_ONCE, visits))
    rows = [work(part.edges, within, nodes[edges]) for _, edges, part, within in blocks]
    return np.concatenate(rows)[np.argsort(np.concatenate([edges for _, edges, *_ in blocks]))]


def patient_batches(graph: Graph, edges_at_once: int) -> np.ndarray:
    """Each visit's batch. A batch never splits a patient."""
    begins = np.r_[True, graph.patients[1:] != graph.patients[:-1]]
    return np.maximum.accumulate(np.where(begins, graph.edges.indptr[:-1], 0)) // edges_at_once


def split_by_cost(costs: np.ndarray, budget: int) -> list[np.ndarray]:
    """All positions in order, cut into runs that each cost about the budget."""
    return np.split(np.arange(len(costs)), np.flatnonzero(np.diff((np.cumsum(costs) - costs) // budget)) + 1)


def sums_by_type(cells: np.ndarray | sparse.csr_array, types: np.ndarray) -> np.ndarray:
    """Add up a matrix of visits by nodes to one of visits by types of node."""
    has_type = np.eye(len(JUDGED) + 1, dtype=np.float32)[types]
    return rowwise_product(cells, has_type) if isinstance(cells, np.ndarray) else cells @ has_type

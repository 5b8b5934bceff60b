"""What the counts of pairs say about an edge: how well the rest of its visit goes with it, and what is missing."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from scoring.visits.evidence import split_by_cost, sums_by_type
from scoring.visits.graph import Graph
from scoring.visits.table import JUDGED

STRENGTHS = 5
"""How many measures `Associations.strengths` yields."""
PAIRS_AT_ONCE = 200_000
CELLS_AT_ONCE = 20_000_000


class Associations(NamedTuple):
    """The measures of association rules, from a node in question to another, drawn towards no association."""

    lift: np.ndarray
    """The log of how much more often they meet than by chance."""
    confidence: np.ndarray
    """The share of the node's visits that have the other."""
    reverse_confidence: np.ndarray
    """The share of the other's visits that have the node."""

    def strengths(self) -> Iterator[np.ndarray]:
        """Several measures of how much the other node belongs with this one."""
        lifted = self.confidence * np.maximum(self.lift, 0)
        cubed = self.confidence * self.confidence * self.confidence
        yield from (lifted, lifted * lifted, cubed, cubed * cubed, np.square(self.confidence * self.reverse_confidence))


class Pairs:
    """How often each diagnosis or medication shares a visit with each other node."""

    def __init__(self, graph: Graph, types: np.ndarray) -> None:
        self.types = types
        self.visits = len(graph)
        self.counts = graph.edges.sum(axis=0)
        sizes = graph.edges.sum(axis=1).astype(float)
        self.chance = float(sizes @ sizes / max(sizes.sum(), 1) ** 2)
        judged = int((types < len(JUDGED)).sum())
        self.together = (graph.edges[:, :judged].T.tocsr() @ graph.edges).tocsr()
        self.usual = np.zeros((judged, STRENGTHS))
        for nodes, _, _, associations in self.all_associations():
            self.usual += np.stack(
                [np.bincount(nodes, strength, judged) for strength in associations.strengths()], axis=1
            )
        log_sizes = np.log1p(sums_by_type(graph.edges, types))
        overall = log_sizes.sum(axis=0) / max(len(graph), 1)
        self.usual_sizes = (graph.edges.T @ log_sizes + 2 * overall) / (self.counts[:, None] + 2)

    def all_associations(self) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray, Associations]]:
        """Every pair that occurs, in batches: the nodes, the others, their counts and their associations."""
        for nodes in split_by_cost(np.diff(self.together.indptr), PAIRS_AT_ONCE):
            pairs = self.together[nodes].tocoo(copy=False)
            found = nodes[pairs.row], pairs.col, pairs.data
            yield *found, self._associations(*found)

    def evidence(self, graph: Graph, visits: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        sizes = np.log1p(sums_by_type(graph.edges, self.types))[visits]
        elsewhere, patient = _patient_evidence(graph, visits, nodes, self.types)
        order = np.argsort(nodes, kind="stable")
        costs = (np.diff(graph.edges.indptr) + np.diff(elsewhere.indptr))[visits[order]]
        costs = np.maximum(costs, PAIRS_AT_ONCE * len(self.types) // CELLS_AT_ONCE)
        batches = (order[run] for run in split_by_cost(costs, PAIRS_AT_ONCE))
        rows = [self._in_context(graph.edges[visits[each]], elsewhere[visits[each]], nodes[each]) for each in batches]
        in_context = np.concatenate(rows)[np.argsort(order)]
        return np.c_[np.log1p(self.counts[nodes]), sizes, sizes - self.usual_sizes[nodes], patient, in_context]

    def _associations(self, nodes: np.ndarray, others: np.ndarray, together: np.ndarray) -> Associations:
        own = self.counts[nodes]
        theirs = self.counts[others]
        differ = nodes != others
        together = together * differ
        lift = np.log((together + 1) / (own * theirs * self.chance * differ + 1))
        return Associations(lift, together / (own + 2), together / (theirs + 5))

    def _in_context(self, context: sparse.csr_array, elsewhere: sparse.csr_array, nodes: np.ndarray) -> np.ndarray:
        distinct, position = np.unique(nodes, return_inverse=True)
        table = self.together[distinct].toarray()

        def associations_with(rows: sparse.csr_array) -> Associations:
            lengths = np.diff(rows.indptr)
            return self._associations(
                nodes.repeat(lengths), rows.indices, table[position.repeat(lengths), rows.indices]
            )

        associations = associations_with(context)
        starts = context.indptr[:-1]
        lengths = np.diff(context.indptr)
        share = (self.counts[nodes] + 0.5) / (self.visits + 1)
        columns = [np.log(np.add.reduceat(associations.reverse_confidence, starts) / lengths / share + 0.05)]
        other_types = self.types[context.indices]
        for node_type in range(self.types.max() + 1):
            of_type = other_types == node_type
            lift = associations.lift * of_type
            count = np.add.reduceat(of_type, starts)
            columns += [np.add.reduceat(lift, starts) / np.sqrt(count + 1)]
            columns += [np.maximum.reduceat(lift, starts), np.minimum.reduceat(lift, starts)]
            columns += [np.log(np.maximum.reduceat(associations.reverse_confidence * of_type, starts) / share + 0.1)]
        for strength, usual in zip(associations.strengths(), self.usual[nodes].T, strict=True):
            here = np.add.reduceat(strength, starts)
            columns += [np.log(here + 0.02), np.log(np.maximum(usual - here, 0) + 0.02), here / (usual + 0.02)]
        lengths = np.diff(elsewhere.indptr)
        lifts = np.bincount(np.arange(len(nodes)).repeat(lengths), associations_with(elsewhere).lift, len(nodes))
        return np.stack([*columns, lifts / np.sqrt(lengths + 1)], axis=1)


def _patient_evidence(
    graph: Graph, visits: np.ndarray, nodes: np.ndarray, types: np.ndarray
) -> tuple[sparse.csr_array, np.ndarray]:
    """For each visit, the codes that only the patient's other visits have; and for each edge, what those visits say."""
    edges = graph.edges[:, : (types < len(JUDGED)).sum()]
    _, patient, visit_counts = np.unique(graph.patients, return_inverse=True, return_counts=True)
    # In one order of the codes, since sums follow it.
    in_others = graph.by_patient()[:, : edges.shape[1]].sorted_indices()[patient] - edges
    anywhere = in_others.sign()
    types = types[: edges.shape[1]]
    shared = anywhere * edges
    others = visit_counts[patient][visits] - 1
    times = in_others[visits, nodes]
    own_type = visits, types[nodes]
    kept = sums_by_type(shared, types)
    theirs = sums_by_type(anywhere, types)
    new = times == 0
    previous = graph.history[0][visits, 0]
    return anywhere - shared, np.c_[
        np.log1p(others),
        times / np.maximum(others, 1),
        new,
        new * (kept.sum(axis=1) / np.maximum(edges.sum(axis=1), 1))[visits],
        new * (kept / (theirs + 1))[own_type],
        np.log1p(theirs - kept)[own_type],
        (previous >= 0) * (2 * edges[np.maximum(previous, 0), nodes] - 1),
    ]

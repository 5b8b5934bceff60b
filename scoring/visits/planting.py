"""Replaces some diagnoses and medications of a graph by others, so that it is known which edges are wrong."""

from typing import NamedTuple

import numpy as np

from scoring.visits.table import JUDGED

ATTEMPTS = 20
"""An edge is left alone if its visit already has the node of so many draws."""


class Planting(NamedTuple):
    nodes: np.ndarray
    planted: np.ndarray


def plant(
    visits: np.ndarray,
    nodes: np.ndarray,
    types: np.ndarray,
    weights: np.ndarray,
    share: float,
    random: np.random.Generator,
) -> Planting:
    """`share` of each type's edges get a node of that type that their visit lacks, drawn by the nodes' `weights`."""
    result = nodes.copy()
    planted = np.zeros(len(nodes), bool)
    starts = visits.astype(np.int64) * len(types)
    for node_type in range(len(JUDGED)):
        edges = np.flatnonzero(types[nodes] == node_type)
        chances = np.where(types == node_type, weights, 0)
        waiting = random.choice(edges, round(share * len(edges)), replace=False)
        taken = starts[edges] + nodes[edges]
        for _ in range(ATTEMPTS):
            if not len(waiting):
                break
            drawn = random.choice(len(types), len(waiting), p=chances / chances.sum())
            keys, first = np.unique(starts[waiting] + drawn, return_index=True)
            free = ~np.isin(keys, taken, kind="sort")
            done = first[free]
            result[waiting[done]] = drawn[done]
            planted[waiting[done]] = True
            waiting = np.delete(waiting, done)
            taken = np.r_[taken, keys[free]]
    return Planting(result, planted)

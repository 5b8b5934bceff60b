"""Says what usually goes with a code and is absent from the visit."""

from itertools import starmap

import numpy as np
import pandas as pd

from scoring.messages import Message
from scoring.visits.graph import NOBODY, Graph, Node, Nodes, Placed
from scoring.visits.pairs import Associations, Pairs

COMPANIONS = 6
"""So many nodes that usually go with a code are kept for it, and a reason lists up to `NAMED` of them."""
NAMED = 3
FEWEST_VISITS = 3
LEAST_SHARE = 0.2
LEAST_LIFT = np.log(1.25)
"""A companion is in enough of the code's visits to be called usual, and in clearly more than by chance."""
BUCKET_SIGNS = ("↓↓", "↓", "↔", "↑", "↑↑")


class Reasons:
    def __init__(self, nodes: Nodes, graph: Graph) -> None:
        pairs = Pairs(graph, nodes.types)
        found = pd.concat(starmap(_usual_companions, pairs.all_associations()), ignore_index=True)
        found = found.sort_values(["strength", "other"], ascending=[False, True]).groupby("node").head(COMPANIONS)
        places = found["node"], found.groupby("node").cumcount()
        self.nodes = nodes
        self.counts = pairs.counts
        self.companions = np.full((len(nodes.all), COMPANIONS), NOBODY)
        self.shares = np.zeros(self.companions.shape)
        self.companions[places] = found["other"]
        self.shares[places] = found["together"] / pairs.counts[found["node"]]

    def of(self, placed: Placed) -> tuple[np.ndarray, list[Message]]:
        """Items of one code that lack the same companions share their reason."""
        if not len(placed.nodes):
            return placed.nodes, []
        keys = placed.nodes.astype(np.int64) << COMPANIONS
        for place, companions in enumerate(self.companions.T):
            others = companions[placed.nodes]
            keys |= ((others != NOBODY) & (placed.graph.edges[placed.visits, np.maximum(others, 0)] == 0)) << place
        positions, distinct = pd.factorize(keys)
        return positions, [self._reason(*divmod(key, 1 << COMPANIONS)) for key in distinct.tolist()]

    def _reason(self, node: int, absent: int) -> Message:
        if not self.counts[node]:
            return Message("This code was not among those that the detector was fitted on.")
        code = self._name(self.nodes.all[node])
        count = int(self.counts[node])
        places = np.flatnonzero(self.companions[node] != NOBODY).tolist()
        if lacking := [place for place in places if absent >> place & 1]:
            return Message(
                "Absent here, though usual in the %(count)s visits with %(code)s: %(absent)s.",
                code=code,
                count=count,
                absent=self._listed(node, lacking),
            )
        if places:
            return Message(
                "What usually goes with %(code)s is here: %(present)s.", code=code, present=self._listed(node, places)
            )
        return Message(
            "Nothing in particular goes with %(code)s. Visits that have it: %(count)s.", code=code, count=count
        )

    def _listed(self, node: int, places: list[int]) -> str:
        return "; ".join(
            f"{self._name(self.nodes.all[self.companions[node, place]])} ({self.shares[node, place]:.0%})"
            for place in places[:NAMED]
        )

    def _name(self, node: Node) -> str:
        name = self.nodes.labels.get((node.type, node.code), node.code)
        return f"{name} {node.result if node.bucket == NOBODY else BUCKET_SIGNS[node.bucket]}".strip()


def _usual_companions(
    nodes: np.ndarray, others: np.ndarray, together: np.ndarray, associations: Associations
) -> pd.DataFrame:
    pairs = pd.DataFrame({"node": nodes, "other": others, "together": together})
    pairs["strength"] = associations.confidence * np.sqrt(associations.lift.clip(0))
    return pairs[
        (associations.confidence >= LEAST_SHARE) & (associations.lift >= LEAST_LIFT) & (together >= FEWEST_VISITS)
    ]

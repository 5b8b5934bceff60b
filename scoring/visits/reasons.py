"""Says what usually goes with a code and is absent from the visit."""

from itertools import starmap

import numpy as np
import pandas as pd

from scoring.messages import Message
from scoring.visits.graph import NOBODY, Graph, Node, Nodes, Placed
from scoring.visits.pairs import Pairs, Ties

COMPANIONS = 6
NAMED = 3
FEWEST_VISITS = 3
LEAST_SHARE = 0.2
LEAST_LIFT = np.log(1.25)
BUCKET_SIGNS = ("↓↓", "↓", "↔", "↑", "↑↑")


class Reasons:
    def __init__(self, nodes: Nodes, graph: Graph) -> None:
        pairs = Pairs(graph, nodes.types)
        found = pd.concat(starmap(_usual, pairs.all_ties()), ignore_index=True)
        found = found.sort_values(["telling", "other"], ascending=[False, True]).groupby("node").head(COMPANIONS)
        places = found["node"], found.groupby("node").cumcount()
        self.nodes, self.counts = nodes, pairs.counts
        self.companions = np.full((len(nodes.all), COMPANIONS), NOBODY)
        self.shares = np.zeros(self.companions.shape)
        self.companions[places], self.shares[places] = found["other"], found["together"] / pairs.counts[found["node"]]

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
        code, count = self._name(self.nodes.all[node]), int(self.counts[node])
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


def _usual(nodes: np.ndarray, others: np.ndarray, together: np.ndarray, ties: Ties) -> pd.DataFrame:
    pairs = pd.DataFrame({"node": nodes, "other": others, "together": together})
    pairs["telling"] = ties.needs * np.sqrt(ties.lift.clip(0))
    return pairs[(ties.needs >= LEAST_SHARE) & (ties.lift >= LEAST_LIFT) & (together >= FEWEST_VISITS)]

"""Says what speaks against a code: what usually goes with it and is absent, or what is here and seldom goes with it."""

from itertools import starmap

import numpy as np
import pandas as pd
from scipy import special

from scoring.messages import Message
from scoring.visits.graph import NOBODY, Graph, Node, Nodes, Placed
from scoring.visits.pairs import Associations, Pairs

COMPANIONS = 6
"""So many nodes that usually go with a code are kept for it, and a reason lists up to `NAMED` of them."""
NAMED = 3
FEWEST_PATIENTS = 3
LEAST_SHARE = 0.2
LEAST_LIFT = np.log(1.25)
MOST_CHANCE = 0.01
"""A companion is in enough of the code's visits to be called usual, and in clearly more than by chance."""
STRANGERS = 6
"""So many nodes that a code meets least, compared with chance, are kept for it."""
STRANGER_LIFT = np.log(0.5)
COMMONEST_NODES = 500
"""Only a common node can be met clearly less often than by chance."""
BUCKET_SIGNS = ("↓↓", "↓", "↔", "↑", "↑↑")


class Reasons:
    """Each code's usual and unusual companions. A patient counts once, so that no long chart becomes the rule."""

    def __init__(self, nodes: Nodes, graph: Graph) -> None:
        pairs = Pairs(graph.evened(1), nodes.types)
        found = pd.concat((_usual_companions(pairs, *each) for each in pairs.all_associations()), ignore_index=True)
        found = found.sort_values(["strength", "other"], ascending=[False, True]).groupby("node").head(COMPANIONS)
        places = found["node"], found.groupby("node").cumcount()
        self.nodes = nodes
        self.counts = pairs.counts
        self.patients = (graph.by_patient() > 0).sum(axis=0)
        self.companions = np.full((len(nodes.all), COMPANIONS), NOBODY)
        self.shares = np.zeros(self.companions.shape)
        self.companions[places] = found["other"]
        self.shares[places] = found["together"] / pairs.counts[found["node"]]
        self.strangers, self.meetings = _strangers(pairs)

    def of(self, placed: Placed) -> tuple[np.ndarray, list[Message]]:
        """Items of one code share their reason if the same things speak against them."""
        graph, visits, nodes = placed
        if not len(nodes):
            return nodes, []

        def is_here(others: np.ndarray) -> np.ndarray:
            return graph.edges[visits, np.maximum(others, 0)] > 0

        absent = sum(
            ((each != NOBODY) & ~is_here(each)) << place for place, each in enumerate(self.companions[nodes].T)
        )
        present = np.stack([(each != NOBODY) & is_here(each) for each in self.strangers[nodes].T], axis=1)
        stranger = np.where(present.any(axis=1) & (absent == 0), present.argmax(axis=1), NOBODY)
        _, patient, visit_counts = np.unique(graph.patients, return_inverse=True, return_counts=True)
        is_new = graph.by_patient()[patient[visits], nodes] == 1
        other_visits = (visit_counts[patient[visits]] - 1) * is_new
        facts = pd.DataFrame({"node": nodes, "absent": absent, "stranger": stranger, "other_visits": other_visits})
        groups = facts.groupby(list(facts))
        return groups.ngroup().to_numpy(), list(starmap(self._reason, groups.size().index.tolist()))

    def _reason(self, node: int, absent: int, stranger: int, other_visits: int) -> Message:
        if not self.patients[node]:
            return Message("This code was not among those that the detector was fitted on.")
        code = self._name(self.nodes.all[node])
        against = []
        if lacking := [place for place in range(COMPANIONS) if absent >> place & 1]:
            against.append(
                Message(
                    "Absent here, though usual in the %(count)s patients with %(code)s: %(absent)s.",
                    code=code,
                    count=int(self.counts[node]),
                    absent=self._listed(node, lacking),
                )
            )
        if stranger != NOBODY:
            other = self.strangers[node, stranger]
            against.append(
                Message(
                    "%(code)s seldom goes with %(other)s, which is here: in %(count)s of %(all)s patients.",
                    code=code,
                    other=self._name(self.nodes.all[other]),
                    count=int(self.meetings[node, stranger]),
                    all=int(self.counts[other]),
                )
            )
        if other_visits > 1:
            against.append(
                Message("None of the patient’s %(count)s other visits has %(code)s.", code=code, count=other_visits)
            )
        elif other_visits:
            against.append(Message("The patient’s other visit lacks %(code)s.", code=code))
        if against:
            return against[0] if len(against) == 1 else Message("%(text)s", text=against)
        if self.patients[node] < FEWEST_PATIENTS:
            return Message(
                "%(code)s is rare. Patients who have it: %(count)s.", code=code, count=int(self.patients[node])
            )
        return Message("The score of %(code)s comes from the visit as a whole, not from one entry.", code=code)

    def _listed(self, node: int, places: list[int]) -> str:
        return "; ".join(
            f"{self._name(self.nodes.all[self.companions[node, place]])} ({self.shares[node, place]:.0%})"
            for place in places[:NAMED]
        )

    def _name(self, node: Node) -> str:
        name = self.nodes.labels.get((node.type, node.code), node.code)
        return f"{name} {node.result if node.bucket == NOBODY else BUCKET_SIGNS[node.bucket]}".strip()


def _usual_companions(
    pairs: Pairs, nodes: np.ndarray, others: np.ndarray, together: np.ndarray, associations: Associations
) -> pd.DataFrame:
    found = pd.DataFrame({"node": nodes, "other": others, "together": together})
    found["strength"] = associations.confidence * np.sqrt(associations.lift.clip(0))
    found = found[
        (associations.confidence >= LEAST_SHARE) & (associations.lift >= LEAST_LIFT) & (together >= FEWEST_PATIENTS)
    ]
    shares = pairs.counts[found["other"]] / pairs.visits
    return found[special.bdtrc(found["together"] - 1, pairs.counts[found["node"]].astype(int), shares) <= MOST_CHANCE]


def _strangers(pairs: Pairs) -> tuple[np.ndarray, np.ndarray]:
    """For each code, the nodes that it meets clearly less often than by chance, and how often it meets them."""
    common = np.argsort(-pairs.counts, kind="stable")[:COMMONEST_NODES]
    together = pairs.together[:, common].toarray()
    codes = np.arange(len(together))[:, None]
    lifts = np.log((together + 2) / (pairs.counts[codes] * pairs.counts[common] / pairs.visits + 2))
    least = np.argsort(lifts, axis=1, kind="stable")[:, :STRANGERS]
    return np.where(lifts[codes, least] <= STRANGER_LIFT, common[least], NOBODY), together[codes, least]

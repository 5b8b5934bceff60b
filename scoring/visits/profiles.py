"""What a visit's medications and labs say about its diagnoses, and how alike the diagnoses' own profiles are."""

import numpy as np
from scipy import sparse

from scoring.visits.evidence import in_blocks
from scoring.visits.graph import Graph
from scoring.visits.ridge import commonest

COLUMNS = 10
PENALTY = 2
"""The penalty of the ridge regression, whose rows have length 1."""
_TINY = 1e-9


class Profiles:
    """Evidence on diagnoses alone. A visit has few of them, so their pairs are too rare to be counted well.

    A visit's treatment is the TF-IDF vector of its medications and labs, at length 1, so that a long list says no more
    than a short one. Diagnoses are regressed on it. Two diagnoses are alike by the cosine of their mean treatments,
    and by that of the diagnoses that they meet. So they support each other even if they have never met.
    """

    def __init__(self, graph: Graph, types: np.ndarray) -> None:
        counts = graph.edges.sum(axis=0)
        self.count = int((types == 0).sum())
        self.common = commonest(counts[: self.count])
        self.predictors = self.count + commonest(counts[self.count :])
        self.rarities = np.log((len(graph) + 1) / (counts[self.predictors] + 3)).clip(0.1)
        edges = graph.edges[np.flatnonzero(graph.edges[:, : self.count].sum(axis=1))]
        diagnoses, treatments, visits = edges[:, : self.count], self._treatments(edges), max(edges.shape[0], 1)
        usual_treatment = treatments.sum(axis=0) / visits

        def covariance_with(targets: sparse.csr_array) -> np.ndarray:
            return (treatments.T @ targets).toarray() - np.outer(usual_treatment, targets.sum(axis=0))

        targets = _unit_rows(diagnoses)
        penalties = PENALTY * np.eye(len(self.predictors), dtype=np.float32)
        self.shares = (targets.sum(axis=0) + 0.3) / visits
        self.weights = np.linalg.solve(covariance_with(treatments) + penalties, covariance_with(targets))
        self.alike_in_treatment = self._cosines(covariance_with(diagnoses))
        self.alike_in_company = self._cosines(self._log_lifts(diagnoses))
        self.pooled_weights = self.weights[:, self.common] @ np.square(self.alike_in_treatment.clip(0))
        self.intercepts = [-usual_treatment @ weights for weights in (self.weights, self.pooled_weights)]

    def evidence(self, graph: Graph, visits: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        evidence = np.zeros((len(nodes), COLUMNS))
        if (is_diagnosis := nodes < self.count).any():
            evidence[is_diagnosis] = in_blocks(self._of_diagnoses, graph, visits[is_diagnosis], nodes[is_diagnosis])
        return evidence

    def _of_diagnoses(self, edges: sparse.csr_array, visits: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        """A surplus is how much more a diagnosis is expected under the visit's treatment than usually."""
        treatments = self._treatments(edges)
        surplus = treatments @ self.weights + self.intercepts[0]
        pooled_surplus = treatments @ self.pooled_weights + self.intercepts[1]
        standardised = surplus / np.sqrt(self.shares)
        lacking = edges[:, : self.count].toarray() == 0
        columns = [surplus[visits, nodes], standardised[visits, nodes], pooled_surplus[visits, nodes]]
        columns += [
            np.arcsinh(2 * surplus[visits, nodes] / self.shares[nodes]),
            (surplus * lacking).max(axis=1)[visits],
        ]

        asked, others = edges[:, self.common][visits].nonzero()
        is_other = self.common[others] != nodes[asked]
        asked, others = asked[is_other], others[is_other]
        sizes = np.bincount(asked, minlength=len(nodes)) + 1
        columns.append(np.bincount(asked, standardised[visits[asked], self.common[others]], len(nodes)) / sizes)
        for alike in (self.alike_in_treatment, self.alike_in_company):
            cosines, closest = alike[others, nodes[asked]], np.zeros(len(nodes), alike.dtype)
            np.maximum.at(closest, asked, cosines)
            columns += [np.bincount(asked, cosines, len(nodes)) / np.sqrt(sizes), closest]
        return np.stack(columns, axis=1)

    def _treatments(self, edges: sparse.csr_array) -> sparse.csr_array:
        return _unit_rows((edges[:, self.predictors] * self.rarities).tocsr())

    def _log_lifts(self, diagnoses: sparse.csr_array) -> np.ndarray:
        """The common diagnoses by all: the log of how much more often they meet than by chance."""
        counts = diagnoses.sum(axis=0)
        together = (diagnoses[:, self.common].T @ diagnoses).toarray()
        together[np.arange(len(self.common)), self.common] = 0
        sizes = diagnoses.sum(axis=1)
        chance = float(sizes @ (sizes - 1)) / max(float(counts.sum()), 1) ** 2
        return np.log((together + 1) / (np.outer(counts[self.common], counts) * chance + 1))

    def _cosines(self, profiles: np.ndarray) -> np.ndarray:
        """The common diagnoses by all, from a column for each diagnosis."""
        directions = profiles / np.sqrt(np.square(profiles).sum(axis=0) + _TINY)
        return directions[:, self.common].T @ directions


def _unit_rows(rows: sparse.csr_array) -> sparse.csr_array:
    lengths = np.sqrt(rows.power(2) @ np.ones(rows.shape[1], np.float32) + _TINY)
    return (rows * (1 / lengths)[:, None]).tocsr()

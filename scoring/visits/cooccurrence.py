"""The default detector for visits, whose evidence is counted and needs no graph network."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from scoring.messages import translatable
from scoring.progress import Progress
from scoring.visits.base import VisitDetector
from scoring.visits.evidence import CrossFitted, EvidenceModel
from scoring.visits.graph import Graph
from scoring.visits.neighbours import Neighbours
from scoring.visits.pairs import Pairs
from scoring.visits.profiles import Profiles
from scoring.visits.ridge import Ridge

FEWEST_FOLDS = 3
MOST_FOLDS = 20
"""Many folds lose little of a small table to each model. A large one can spare more, and has no room for many."""
LARGEST_PATIENT_SHARE = 0.02
"""No patient has more of the visits that are counted."""


@dataclass(kw_only=True, eq=False)
class Cooccurrence(VisitDetector):
    """The likelihood ratio of `VisitDetector`, on evidence that is counted. The method is this project's own.

    evidence = (`Pairs` of codes and the patient's other visits, votes of `Neighbours`, a `Ridge` fit, `Profiles`)
    """

    name = "cooccurrence"
    label = translatable("Co-occurrence")
    description = translatable(
        "Finds codes that don’t go with the rest of their visit, or with the patient’s other visits."
    )

    def _fit_evidence_models(self, graph: Graph, types: np.ndarray, progress: Progress) -> list[EvidenceModel]:
        return [cross_fit_counts(partial(Counts, types=types), graph, self.random_state, progress)]


class Counts:
    def __init__(self, graph: Graph, types: np.ndarray) -> None:
        self.models: list[EvidenceModel] = [
            Pairs(graph, types),
            Neighbours(graph, types),
            Ridge(graph, types),
            Profiles(graph, types),
        ]

    def evidence(self, graph: Graph, visits: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        return np.hstack([model.evidence(graph, visits, nodes) for model in self.models])


def cross_fit_counts(
    fit: Callable[[Graph], EvidenceModel], graph: Graph, seed: int, progress: Progress
) -> EvidenceModel:
    folds = int(np.clip(min(len(graph) // 70, 2_000_000 // graph.edges.nnz), FEWEST_FOLDS, MOST_FOLDS))
    most = max(2, int(len(graph) * LARGEST_PATIENT_SHARE))
    return CrossFitted.fit(lambda others, _: fit(others.evened(most)), graph, folds, seed, progress)

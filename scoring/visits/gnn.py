"""The detectors for visits that draw on a graph network."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from scoring.detector import parameter
from scoring.messages import translatable
from scoring.progress import Progress, no_progress, part_of
from scoring.visits.base import VisitDetector
from scoring.visits.cooccurrence import Counts, cross_fit_counts
from scoring.visits.evidence import CrossFitted, EvidenceModel
from scoring.visits.graph import Graph
from scoring.visits.neighbours import Neighbours
from scoring.visits.profiles import Profiles

HistoryVariant = Literal["none", "plain", "scalar-bias", "vector-bias", "scalar-encoding", "vector-encoding"]

FEWEST_FOLDS = 2
MOST_FOLDS = 4
"""Each fold trains a network, so there are fewer than for counts."""


@dataclass(kw_only=True, eq=False)
class GraphNetwork(VisitDetector):
    """The likelihood ratio of `VisitDetector`, on how likely a graph network finds an edge that it is not shown.

        visit = attention over the visit and the patient's earlier ones, each gelu(Σ input_embedding[node] / √n + bias)
        logit(code) = visit · output_embedding[code] + bias[code] + a term for earlier visits that had the code

    The votes of `Neighbours` and the diagnoses' `Profiles` are further evidence.

    After the report “Diagnosis and Medication Anomaly Detection in EHR Data via GNNs”, which ranks by the network's
    likelihood alone.
    """

    name = "gnn"
    label = translatable("Graph network")
    description = translatable(
        "Predicts each code from the visit’s other codes, its labs and the patient’s earlier visits."
    )

    history: HistoryVariant = parameter("scalar-encoding", translatable("How earlier visits are attended to"))  # noqa: RUF009
    gate: bool = parameter(True, translatable("Gate between the present visit and the history"))
    epochs: Annotated[int, Meta(ge=1, le=200)] = parameter(6, translatable("Passes over the visits, at least"))

    def _fit_evidence_models(self, graph: Graph, types: np.ndarray, progress: Progress) -> list[EvidenceModel]:
        counted = [
            cross_fit_counts(partial(model, types=types), graph, self.random_state, no_progress)
            for model in (Neighbours, Profiles)
        ]
        return [*counted, self._fit_network(graph, types, progress)]

    def _fit_network(self, graph: Graph, types: np.ndarray, progress: Progress) -> EvidenceModel:
        from scoring.visits.training import TrainedNetwork

        def train(others: Graph, progress: Progress) -> EvidenceModel:
            return TrainedNetwork(
                others,
                types,
                history=self.history,
                gate=self.gate,
                epochs=self.epochs,
                seed=self.random_state,
                progress=progress,
            )

        folds = int(np.clip(10_000 // len(graph), FEWEST_FOLDS, MOST_FOLDS))
        return CrossFitted.fit(train, graph, folds, self.random_state, progress)


@dataclass(kw_only=True, eq=False)
class Blend(GraphNetwork):
    """The likelihood ratio of `VisitDetector`, on the evidence of both `Cooccurrence` and `GraphNetwork`."""

    name = "blend"
    label = translatable("Blend")
    description = translatable("Weighs the evidence of co-occurrence and of the graph network together.")

    def _fit_evidence_models(self, graph: Graph, types: np.ndarray, progress: Progress) -> list[EvidenceModel]:
        counts = cross_fit_counts(partial(Counts, types=types), graph, self.random_state, part_of(progress, 0, 0.1))
        return [counts, self._fit_network(graph, types, part_of(progress, 0.1, 1))]

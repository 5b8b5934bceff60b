"""What the detectors for visits share: they gather evidence, and learn to weigh it from faults that they plant."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from functools import cache
from typing import Annotated, Self

import numpy as np
import pandas as pd
from msgspec import Meta

from scoring.detector import Detector, Explanation, parameter
from scoring.messages import Message, translatable
from scoring.order import seeded_hash
from scoring.progress import Progress, no_progress, part_of
from scoring.variety import Variety
from scoring.visits.classifier import EdgeClassifier
from scoring.visits.codes import Classifications
from scoring.visits.contradictions import ERROR_SCORE, are_routine, contradictions
from scoring.visits.evidence import EvidenceModel, patient_batches, split_edges
from scoring.visits.families import Families
from scoring.visits.graph import Graph, Nodes, incidence
from scoring.visits.planting import plant
from scoring.visits.reasons import Reasons
from scoring.visits.table import JUDGED, Visits

PLANTED_SHARE = 0.1
"""The share of the edges that are replaced in a training copy. The rest must still make a believable visit."""
TRAINING_EDGES = 450_000
MOST_PLANTINGS = 12
"""A small table is copied up to this often to reach `TRAINING_EDGES`; a large one is sampled down to them."""
RIGHT_EDGES = 80_000
"""Of each type, at most so many edges that were not planted are examples too. Evidence for all would take long."""
EDGES_AT_ONCE = 400_000
UNIQUE_CODE_SCORE = 1.5
"""The models never see a code that only one patient has while they score that patient, so it gets this floor."""
ROUTINE_DISCOUNT = 1.0
"""Taken off the score of a drug that needs no diagnosis, such as a laxative, since it is seldom worth a query."""


@dataclass(kw_only=True, eq=False)
class VisitDetector(Detector):
    """Scores each diagnosis and medication by a likelihood ratio, which a classifier learns from planted faults.

        score = log P(evidence | the code is wrong) − log P(evidence | it is right)

    A wrong code is taken to be drawn with a weight of count^(1 − rarity). At 0 a code's rarity therefore says nothing;
    at 1 the score also holds how rare the code is. A code that no other patient has scores at least 1.5 × rarity.
    A rare code is pooled with its `Families`, and one of the `contradictions` adds its own score.
    """

    version = 4

    variety = Variety(notable=2.5)
    """A notable entry is twelve times as typical of a planted code as of a right one."""

    rarity: Annotated[float, Meta(ge=0, le=1)] = parameter(0.0, translatable("Weight of a code’s rarity, from 0 to 1"))
    contamination: Annotated[float, Meta(ge=0, le=1)] = parameter(0.005, translatable("Share of the entries to flag"))

    @abstractmethod
    def _fit_evidence_models(self, graph: Graph, types: np.ndarray, progress: Progress) -> list[EvidenceModel]: ...

    def fit(self, data: Visits, labels: pd.Series | None = None, *, progress: Progress = no_progress) -> Self:
        self.check_parameters()
        data.check()
        self.classifications_ = Classifications.of(data.rows)
        self.families_ = Families(data.rows, self.classifications_)
        pooled = self.families_.pooled(data)
        self.nodes_ = Nodes.of(pooled.rows)
        graph = self.nodes_.place(pooled).graph
        self.reasons_ = Reasons(self.nodes_, graph)
        self.patients_ = (graph.by_patient() > 0).sum(axis=0)
        self.evidence_models_ = self._fit_evidence_models(graph, self.nodes_.types, part_of(progress, 0.05, 0.7))
        self.classifier_ = self._fit_classifier(graph, part_of(progress, 0.7, 1))
        return self

    def anomaly_score(self, data: Visits) -> np.ndarray:
        graph, visits, nodes = self.nodes_.place(self.families_.pooled(data))
        scores = np.zeros(len(nodes))
        for _, edges, part, within in split_edges(graph, patient_batches(graph, EDGES_AT_ONCE), visits):
            evidence = self._evidence(part, within, nodes[edges])
            scores[edges] = self.classifier_.log_ratio(evidence, self.nodes_.types[nodes[edges]])
        pooled_patients = self.patients_[nodes].clip(1)
        scores += self.rarity * np.log(pooled_patients / self.families_.patients_of_items(data).clip(1))
        scores = np.where(pooled_patients == 1, np.maximum(scores, UNIQUE_CODE_SCORE * self.rarity), scores)
        scores -= ROUTINE_DISCOUNT * are_routine(data, self.classifications_)
        for position, found in contradictions(data, self.classifications_).items():
            scores[position] = max(scores[position], 0) + found.score
        return scores.round(5)

    def explain(self, data: Visits) -> list[Explanation]:
        """No field is named, since a code is right in most visits. Where it is suspected, it is the cause."""
        pooled = self.families_.pooled(data)
        positions, reasons = self.reasons_.of(self.nodes_.place(pooled))
        codes, stand_ins = (each.column("code").to_numpy(object) for each in (data, pooled))
        types, labels = (data.column(name).to_numpy(object) for name in ("type", "label"))
        explained = cache(lambda position, kind, code: Explanation((), reasons[position], cause=f"{kind} {code}"))
        explanations = list(map(explained, positions.tolist(), types, codes))
        for position in np.flatnonzero(codes != stand_ins).tolist():
            reason = Message(
                "%(code)s is rare, so it is judged as its relative %(relative)s. %(reason)s",
                code=labels[position] or codes[position],
                relative=self.nodes_.labels.get((types[position], stand_ins[position]), stand_ins[position]),
                reason=explanations[position].reason,
            )
            explanations[position] = replace(explanations[position], reason=reason)
        for position, found in contradictions(data, self.classifications_).items():
            explanations[position] = Explanation((), found.reason, cause=found.cause)
        return explanations

    def _evidence(self, graph: Graph, visits: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        return np.hstack([model.evidence(graph, visits, nodes) for model in self.evidence_models_])

    def _fit_classifier(self, graph: Graph, progress: Progress) -> EdgeClassifier:
        """Learn to weigh the evidence, from copies of a sample of the patients with faults planted in them."""
        random = np.random.default_rng(self.random_state)
        types = self.nodes_.types
        counts = graph.edges.sum(axis=0)
        weights = np.where(counts > 0, counts.astype(float) ** (1 - self.rarity), 0)
        sample = _sample_patients(graph, TRAINING_EDGES / counts[types < len(JUDGED)].sum(), self.random_state)
        visits, real = sample.edges.nonzero()
        judged = types[real] < len(JUDGED)
        plantings = int(np.clip(TRAINING_EDGES // max(judged.sum(), 1), 1, MOST_PLANTINGS))
        kept_share = (RIGHT_EDGES / plantings / np.bincount(types[real], minlength=3).clip(1)).clip(max=0.5)
        examples = []
        for done in range(plantings):
            nodes, planted = plant(visits, real, types, weights, PLANTED_SHARE, random)
            asked = planted | (judged & (random.random(len(real)) < kept_share[types[real]]))
            asked[judged.argmax()] = True
            copy = replace(sample, edges=incidence(visits, nodes, sample.edges.shape))
            evidence = self._evidence(copy, visits[asked], nodes[asked])
            examples.append((evidence, planted[asked], types[nodes[asked]]))
            progress(0.9 * (done + 1) / plantings)
        evidence, planted, edge_types = map(np.concatenate, zip(*examples, strict=True))
        return EdgeClassifier.fit(evidence, edge_types, planted, random)


def flagged_count(scores: np.ndarray, contamination: float) -> int:
    """How many of the most suspicious items are flagged: the share, but every error, and none that looks right."""
    share = np.ceil(round(len(scores) * contamination, 6))
    return int(np.clip(share, (scores >= ERROR_SCORE).sum(), (scores > 0).sum()))


def _sample_patients(graph: Graph, share: float, seed: int) -> Graph:
    keys = seeded_hash(graph.patients, seed + 1)
    return graph.take(np.flatnonzero(keys <= np.quantile(keys, min(share, 1), method="higher")))

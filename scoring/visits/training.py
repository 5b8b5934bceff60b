"""Trains the graph network in mini-batches, and asks it about edges."""

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn import functional

from scoring.progress import Progress
from scoring.threads import one_torch_thread, seeded_torch
from scoring.visits.evidence import sums_by_type
from scoring.visits.graph import NOBODY, Graph, incidence
from scoring.visits.network import Bags, Network, Past
from scoring.visits.table import JUDGED

BATCH_SIZE = 128
MASKED_SHARE = 0.3
LEARNING_RATE = 0.01
WEIGHT_DECAY = 1100
"""Divided by the number of visits, since a large table needs less restraint."""
FEWEST_STEPS = 350
"""A few passes over a small table would be too few steps to learn from."""
EDGES_AT_ONCE = 2048


class TrainedNetwork:
    """A network that has learned to predict masked edges from the visit's other edges and the patient's history."""

    @one_torch_thread()
    def __init__(
        self, graph: Graph, types: np.ndarray, *, history: str, gate: bool, epochs: int, seed: int, progress: Progress
    ) -> None:
        self.types = types
        self.codes = int((types < len(JUDGED)).sum())
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.counts = graph.edges.sum(axis=0)[: self.codes]
        log_shares = np.log(MASKED_SHARE * (self.counts + 0.5) / (len(graph) + 1))
        with seeded_torch(seed):
            self.network = Network(len(types), torch.from_numpy(log_shares), history, gate=gate).to(self.device)
            self._train(graph, epochs, np.random.default_rng(seed), progress)
        # The batch changes torch's last digits. In double precision they lie far below the evidence's single one.
        self.network.double().eval().requires_grad_(False)
        self._embed_codes(graph)

    @one_torch_thread()
    def evidence(self, graph: Graph, visits: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        total, count = self.network.messages(self._bags(graph.edges))
        whole = self.network.embed(total, count)
        rows = []
        for start in range(0, len(visits), EDGES_AT_ONCE):
            asked = visits[start : start + EDGES_AT_ONCE]
            codes = nodes[start : start + EDGES_AT_ONCE]
            visit = self._tensor(asked)
            code = self._tensor(codes)
            present = self.network.embed(total[visit] - self.network.input_embedding[code], count[visit] - 1)
            earlier, gaps = self._history(graph, asked)
            exists = earlier != NOBODY
            past = Past(whole[self._tensor(earlier)], self._tensor(exists), self._tensor(gaps))
            embedding, attention = self.network.with_history(present, past)
            had = np.zeros(earlier.shape)
            if exists.any():
                had[exists] = graph.edges[earlier[exists], codes[exists.nonzero()[0]]]
            recalled = (attention * self._tensor(had)).sum(1)
            closeness = (functional.normalize(present - self.centre) * self.code_embeddings[code]).sum(1)
            columns = [self.network.lifts(embedding, recalled, code), recalled, recalled > 0, attention.sum(1)]
            columns += [closeness, self.code_embeddings[code].norm(dim=1)]
            columns += [self.network.output_embedding[code].norm(dim=1)]
            rows.append(torch.stack(columns, 1).cpu().numpy())
        sizes = np.log1p(sums_by_type(graph.edges, self.types))[visits]
        return np.c_[np.concatenate(rows), np.log1p(self.counts[nodes]), sizes]

    def _embed_codes(self, graph: Graph) -> None:
        """Embed each code as the mean direction of the embeddings of its visits."""
        visits = self.network.embed(*self.network.messages(self._bags(graph.edges)))
        self.centre = visits.sum(0) / max(len(graph), 1)
        directions = functional.normalize(visits - self.centre).cpu().numpy()
        self.code_embeddings = self._tensor(graph.edges[:, : self.codes].T @ directions / (self.counts[:, None] + 1))

    def _train(self, graph: Graph, epochs: int, random: np.random.Generator, progress: Progress) -> None:
        if not len(graph):
            return
        steps = max(epochs * len(graph) // BATCH_SIZE, min(FEWEST_STEPS, 50 + len(graph) // 3))
        decay = min(1, WEIGHT_DECAY / len(graph))
        optimiser = torch.optim.AdamW(self.network.parameters(), weight_decay=decay, fused=True)
        order = np.concatenate([random.permutation(len(graph)) for _ in range(steps * BATCH_SIZE // len(graph) + 1)])
        for step in range(steps):
            optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(1, 2 * (1 - step / steps))
            optimiser.zero_grad()
            self._loss(graph, order[step * BATCH_SIZE : (step + 1) * BATCH_SIZE], random).backward()
            optimiser.step()
            progress(step / steps)

    def _loss(self, graph: Graph, visits: np.ndarray, random: np.random.Generator) -> Tensor:
        edges = graph.edges[visits]
        rows, nodes = edges.nonzero()
        is_code = nodes < self.codes
        masked = is_code & (random.random(len(nodes)) < MASKED_SHARE)
        shown = incidence(rows[~masked], nodes[~masked], edges.shape)
        present = self.network.embed(*self.network.messages(self._bags(shown)))
        earlier, gaps = self._history(graph, visits)
        slots = np.flatnonzero(earlier != NOBODY)
        before = graph.edges[earlier.ravel()[slots]]
        embeddings = present.new_zeros(earlier.size, present.shape[1])
        embeddings[self._tensor(slots)] = self.network.embed(*self.network.messages(self._bags(before)))
        exists = self._tensor(earlier != NOBODY)
        past = Past(embeddings.unflatten(0, earlier.shape), exists, self._tensor(gaps).float())
        embedding, attention = self.network.with_history(present, past)
        which, codes = before[:, : self.codes].nonzero()
        cells = self._tensor(slots[which] // earlier.shape[1] * self.codes + codes)
        recalled = present.new_zeros(len(visits) * self.codes).index_add(0, cells, attention.flatten()[slots[which]])
        logits = self.network.all_logits(embedding, recalled.view(len(visits), -1))
        # The logistic loss over all codes but those shown.
        masked_logits = logits[rows[masked], nodes[masked]]
        shown_logits = logits[rows[is_code & ~masked], nodes[is_code & ~masked]]
        loss = functional.softplus(logits).sum() - functional.softplus(shown_logits).sum() - masked_logits.sum()
        return loss / len(visits)

    def _history(self, graph: Graph, visits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The earlier visits and their gaps, less the padding that no visit in the batch uses."""
        earlier, gaps = (part[visits] for part in graph.history)
        if self.network.history is None:
            earlier = np.full_like(earlier, NOBODY)
        depth = max(1, (earlier != NOBODY).sum(axis=1).max())
        return earlier[:, :depth], gaps[:, :depth]

    def _bags(self, edges: sparse.csr_array) -> Bags:
        return Bags(self._tensor(edges.indices).long(), self._tensor(edges.indptr).long())

    def _tensor(self, values: np.ndarray) -> Tensor:
        return torch.as_tensor(values, device=self.device)

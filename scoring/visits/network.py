"""The graph network. A visit's embedding comes from its nodes, and then from the patient's earlier visits.

From it the network predicts which diagnoses and medications the visit has besides those that it was shown.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

WIDTH = 96
DROPOUT = 0.3
GAP_LIMITS = (3, 7, 14, 30, 60, 120, 240, 480, 960)
"""The edges of the buckets of days since an earlier visit. They double, since a recent gap matters more."""
FREQUENCIES = 8


class Bags(NamedTuple):
    """The nodes of some visits, one visit after the other."""

    nodes: Tensor
    starts: Tensor
    """The position of each visit's first node, and then the number of nodes."""


class Past(NamedTuple):
    """The earlier visits, by present visit and place in its history."""

    embeddings: Tensor
    exists: Tensor
    gaps: Tensor
    """The days since each, or NaN."""


class TimeEncoding(nn.Module):
    """The time since a visit as `size` numbers: learned for each bucket of gaps, or encoded from the gap itself."""

    def __init__(self, size: int, *, encoded: bool) -> None:
        super().__init__()
        self.encoded = encoded
        self.weight = nn.Parameter(torch.zeros(2 * FREQUENCIES + 1 if encoded else len(GAP_LIMITS) + 2, size))

    def forward(self, gaps: Tensor) -> Tensor:
        unknown = gaps.isnan()
        days = gaps.nan_to_num(0)
        if not self.encoded:
            return self.weight[torch.bucketize(days, days.new_tensor(GAP_LIMITS)).masked_fill(unknown, -1)]
        angles = days.log1p()[..., None] * torch.linspace(0.2, 1.6, FREQUENCIES).to(days)
        waves = torch.cat([angles.sin(), angles.cos()], -1) * ~unknown[..., None]
        return torch.cat([waves, unknown[..., None]], -1) @ self.weight


class HistoryAttention(nn.Module):
    """Dot-product attention over the present visit and the earlier ones."""

    def __init__(self, variant: str, *, gate: bool) -> None:
        super().__init__()
        shape, _, form = variant.partition("-")
        self.scalar = shape == "scalar"
        self.time_encoding = TimeEncoding(1 if self.scalar else WIDTH, encoded=form == "encoding") if form else None
        self.query = nn.Linear(WIDTH, WIDTH)
        self.gate = nn.Linear(2 * WIDTH, WIDTH) if gate else None

    def forward(self, present: Tensor, past: Past) -> tuple[Tensor, Tensor]:
        """The new embedding, and the attention paid to each earlier visit."""
        earlier = past.embeddings
        bias = present.new_zeros(())
        if self.time_encoding and self.scalar:
            bias = functional.pad(self.time_encoding(past.gaps)[..., 0], (1, 0))
        elif self.time_encoding:
            earlier = earlier + self.time_encoding(past.gaps)
        visits = torch.cat([present[:, None], earlier], 1)
        affinity = (visits * self.query(present)[:, None]).sum(-1) / WIDTH**0.5 + bias
        attention = affinity.masked_fill(functional.pad(~past.exists, (1, 0)), -torch.inf).softmax(1)
        attended = (attention[..., None] * visits).sum(1)
        if self.gate:
            attended = torch.lerp(attended, present, self.gate(torch.cat([present, attended], -1)).sigmoid())
        return attended, attention[:, 1:]


class Network(nn.Module):
    def __init__(self, nodes: int, log_shares: Tensor, variant: str, *, gate: bool) -> None:
        super().__init__()
        self.input_embedding = nn.Parameter(0.05 * torch.randn(nodes, WIDTH))
        self.output_embedding = nn.Parameter(0.05 * torch.randn(len(log_shares), WIDTH))
        self.visit_bias = nn.Parameter(torch.zeros(WIDTH))
        self.code_bias = nn.Parameter(torch.zeros(len(log_shares)))
        self.log_shares = nn.Buffer(log_shares)
        self.history = None if variant == "none" else HistoryAttention(variant, gate=gate)
        self.recurrence = nn.Parameter(torch.zeros(len(log_shares)))

    def messages(self, bags: Bags) -> tuple[Tensor, Tensor]:
        """The sum of what each visit's nodes send it, and their number."""
        total = functional.embedding_bag(
            bags.nodes, self.input_embedding, bags.starts, mode="sum", include_last_offset=True
        )
        return total, bags.starts.diff()

    def embed(self, total: Tensor, count: Tensor) -> Tensor:
        return functional.gelu(total / (count[:, None] + 1).sqrt() + self.visit_bias)

    def with_history(self, present: Tensor, past: Past) -> tuple[Tensor, Tensor]:
        if self.history is None:
            return present, present.new_zeros(past.exists.shape)
        return self.history(present, past)

    def all_logits(self, visits: Tensor, recalled: Tensor) -> Tensor:
        """The logits as visits by codes. `recalled` is the attention paid to the earlier visits that had the code."""
        visits = functional.dropout(visits, DROPOUT, self.training)
        logits = torch.addmm(self.log_shares + self.code_bias, visits, self.output_embedding.T)
        return logits + recalled * self._recurrence_weights()

    def lifts(self, visits: Tensor, recalled: Tensor, codes: Tensor) -> Tensor:
        """The logit of one code for each visit, less that of the code's overall share."""
        affinity = (visits * self.output_embedding[codes]).sum(1)
        return affinity + self.code_bias[codes] + recalled * self._recurrence_weights()[codes]

    def _recurrence_weights(self) -> Tensor:
        # The rarer a code, the more it says that the patient has had it before.
        return self.recurrence - self.log_shares

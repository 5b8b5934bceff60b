"""The two networks of Zhao (2019), with a softmax over four statuses where the paper has a sigmoid over two."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from scoring.progress import Progress
from scoring.reports.encoding import PLACE_FEATURES, WORDS_BEFORE, Encoded
from scoring.reports.statuses import STATUSES
from scoring.threads import seeded_torch

WORD_WIDTH = 24
UNITS = 32
KERNELS = (3, 5, 7)
DROPOUT = 0.5
"""The units, kernels and dropout are the paper's."""
ACTIVITY_PENALTY = 0.001
WORD_DROPOUT = 0.08
"""Dropout hides a word but not its polarity, which teaches the network to read words that it has never met."""
BATCH_SIZE = 64
LEARNING_RATE = 0.01


class WordEmbedding(nn.Module):
    def __init__(self, piece_count: int, fixed_width: int) -> None:
        super().__init__()
        self.pieces = nn.EmbeddingBag(piece_count + 1, WORD_WIDTH, mode="mean", padding_idx=0)
        nn.init.normal_(self.pieces.weight, std=0.2)
        self.projection = nn.Parameter(torch.randn(fixed_width, WORD_WIDTH) * 0.1)

    def forward(self, data: Encoded, rows: np.ndarray) -> Tensor:
        """The words' vectors by region, position and feature, with zeros for padding."""
        distinct, inverse = np.unique(data.words[rows], return_inverse=True)
        words = torch.from_numpy(inverse)
        present = torch.from_numpy(data.words[rows] > 0)
        fixed = torch.from_numpy(data.fixed[distinct]).to(self.projection.dtype)
        table = self.pieces(torch.from_numpy(data.pieces[distinct])) + fixed @ self.projection
        vectors = functional.embedding(words, table)
        if self.training:
            vectors = vectors * (torch.rand(*words.shape, 1) > WORD_DROPOUT)
        polarity = 2 * torch.from_numpy(data.polarity[distinct])[words, None]
        return torch.cat([vectors, polarity, torch.from_numpy(data.places[rows])], dim=2) * present[..., None]


class Convolutions(nn.Module):
    width = UNITS * len(KERNELS)

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(nn.Conv1d(inputs, UNITS, size, padding=size // 2) for size in KERNELS)

    def forward(self, words: Tensor) -> Tensor:
        words = words.transpose(1, 2).contiguous()
        return torch.cat([layer(words).max(dim=2).values for layer in self.layers], dim=1).relu()


class Recurrence(nn.Module):
    """Two GRUs that read from the ends of the region. Their states are taken where they reach the marker."""

    width = 2 * UNITS

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.forwards = nn.GRU(inputs, UNITS, batch_first=True)
        self.backwards = nn.GRU(inputs, UNITS, batch_first=True)

    def forward(self, words: Tensor) -> Tensor:
        before = words[:, : WORDS_BEFORE + 1]
        after = words[:, WORDS_BEFORE:].flip(1)
        return torch.cat([self.forwards(before)[1][0], self.backwards(after)[1][0]], dim=1)


class Network(nn.Module):
    def __init__(self, architecture: str, piece_count: int, fixed_width: int) -> None:
        super().__init__()
        self.words = WordEmbedding(piece_count, fixed_width)
        self.body = (Convolutions if architecture == "cnn" else Recurrence)(WORD_WIDTH + 1 + PLACE_FEATURES)
        self.hidden = nn.Sequential(nn.Dropout(DROPOUT), nn.Linear(self.body.width, UNITS), nn.ReLU())
        self.output = nn.Sequential(nn.Dropout(DROPOUT), nn.Linear(UNITS, len(STATUSES)))

    def forward(self, data: Encoded, rows: np.ndarray) -> tuple[Tensor, Tensor]:
        hidden = self.hidden(self.body(self.words(data, rows)))
        return self.output(hidden), hidden

    @torch.no_grad()
    def probabilities(self, data: Encoded) -> np.ndarray:
        return self(data, np.arange(len(data.words)))[0].softmax(dim=1).numpy()


def train_network(
    architecture: str, data: Encoded, targets: np.ndarray, piece_count: int, steps: int, seed: int, progress: Progress
) -> Network:
    """Train by Adam, and return the network in double precision.

    The batch changes torch's last digits, which then lie twelve places below the four that a confidence keeps.
    """
    random = np.random.default_rng(seed)
    with seeded_torch(seed):
        network = Network(architecture, piece_count, data.fixed.shape[1])
        optimiser = torch.optim.Adam(network.parameters(), LEARNING_RATE, fused=True)
        weights = torch.from_numpy(np.bincount(targets, minlength=len(STATUSES)).clip(1) ** -0.5).float()
        for step in range(steps):
            optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(1, 2 - 2 * step / steps)
            rows = random.integers(len(targets), size=BATCH_SIZE)
            logits, hidden = network(data, rows)
            loss = functional.cross_entropy(logits, torch.from_numpy(targets[rows]), weights)
            optimiser.zero_grad()
            (loss + ACTIVITY_PENALTY * (hidden.abs() + hidden.square()).mean()).backward()
            optimiser.step()
            if step % 50 == 0:
                progress(step / steps)
    return network.double().eval()

"""Trains the autoencoder in torch. Workers run jobs in threads, so nothing here uses torch's global seed."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np
import torch

from scoring.torch_adam import Adam

HIDDEN_UNITS = (16, 8, 16)


def train(
    batches: Iterable[np.ndarray],
    sizes: np.ndarray,
    *,
    shares: np.ndarray | None,
    learning_rate: float,
    dropout: float,
    seed: int,
) -> list[np.ndarray]:
    """The matrix and the bias of each layer, after one step of Adam for each batch of codes.

    With `shares`, the output starts at these probabilities.
    """
    random = np.random.default_rng([seed, 1])
    width = int(sizes.sum())
    starts = np.cumsum(sizes) - sizes
    initial = list(_initial_weights(width, random))
    if shares is not None:
        initial[-1][:] = np.log(shares / (1 - shares))
    weights = [_tensor(weight).requires_grad_() for weight in initial]
    optimiser = Adam(weights)
    for codes in batches:
        records = _one_hot(_tensor(codes + starts), width)
        logits = _logits(weights, records, _dropout_masks(len(codes), dropout, random) if dropout else ())
        # The gradient of the mean binary cross-entropy. Training never needs the loss itself, which costs more.
        logit_gradient = logits.detach().sigmoid().sub_(records).div_(records.numel())
        optimiser.step(torch.autograd.grad(logits, weights, logit_gradient), learning_rate)
    return [weight.detach().cpu().numpy() for weight in weights]


def _initial_weights(width: int, random: np.random.Generator) -> Iterator[np.ndarray]:
    """Each layer's matrix and bias, drawn as `torch.nn.Linear` draws them."""
    for inputs, outputs in pairwise((width, *HIDDEN_UNITS, width)):
        for shape in ((inputs, outputs), (outputs,)):
            yield random.uniform(-(inputs**-0.5), inputs**-0.5, shape).astype(np.float32)


def _dropout_masks(rows: int, dropout: float, random: np.random.Generator) -> tuple[torch.Tensor, ...]:
    kept = random.random((rows, sum(HIDDEN_UNITS)), np.float32) >= dropout
    return _tensor(kept * np.float32(1 / (1 - dropout))).split(HIDDEN_UNITS, dim=1)


def _logits(weights: list[torch.Tensor], values: torch.Tensor, masks: tuple[torch.Tensor, ...]) -> torch.Tensor:
    for layer in range(len(HIDDEN_UNITS)):
        values = torch.addmm(weights[2 * layer + 1], values, weights[2 * layer]).relu_()
        if masks:
            values = values * masks[layer]
    return torch.addmm(weights[-1], values, weights[-2])


def _one_hot(units: torch.Tensor, width: int) -> torch.Tensor:
    return torch.zeros(len(units), width, dtype=torch.float32, device=units.device).scatter_(1, units, 1.0)


def _tensor(array: np.ndarray) -> torch.Tensor:
    return torch.as_tensor(array, device="cuda" if torch.cuda.is_available() else "cpu")

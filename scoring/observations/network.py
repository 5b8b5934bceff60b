"""The super-encoder's tanh network, trained by L-BFGS from a start that is not random."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from scoring.exact import row_sums, rowwise_product
from scoring.threads import one_blas_thread

GAIN = 0.175
"""A hidden unit gives tanh(GAIN · sum) / GAIN: a tanh network whose weights start where tanh is nearly straight.

At this gain the error reaches 1% at ±1, half the sample's span beyond its ends.
"""

PULL = 1e-6
"""The weight of the squared distance from the start. Without it, training straightens tanh ever further, and where it
stops decides what is flagged."""
MOST_ITERATIONS = 60
_ROWS_AT_ONCE = 100_000

Layers = list[tuple[np.ndarray, np.ndarray]]


def widths(inputs: int, depth: int) -> list[int]:
    """Depth 1 is one hidden layer as wide as the input. Each further step narrows by one, as in 3, 2, 1, 2, 3."""
    narrowing = list(range(inputs - 1, inputs - depth, -1)) or [inputs]
    return [inputs, *narrowing, *narrowing[-2::-1], inputs]


@dataclass(frozen=True)
class Network:
    layers: Layers

    @classmethod
    def fit(cls, rows: np.ndarray, weights: np.ndarray, depth: int) -> Self:
        """Minimise the weighted squared error, starting from the principal components of the rows."""
        shares = weights / weights.sum()
        start = principal_layers(rows, shares, widths(rows.shape[1], depth))
        with one_blas_thread():
            return cls(minimise(lambda layers: loss_and_gradient(layers, rows, shares), start))

    def errors(self, rows: np.ndarray) -> np.ndarray:
        """The Euclidean distance between each row and its reconstruction."""
        errors = np.empty(len(rows))
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            part = slice(start, start + _ROWS_AT_ONCE)
            residuals = _activations(self.layers, rows[part], rowwise_product)[-1] - rows[part]
            errors[part] = np.sqrt(row_sums(residuals**2))
        return errors.round(9)


def minimise(loss_with_gradient: Callable[[Layers], tuple[float, Layers]], start: Layers) -> Layers:
    """The layers at which L-BFGS leaves the loss, plus the `PULL` towards the start."""
    from scipy.optimize import minimize

    origin = _flatten(start)

    def objective(flat: np.ndarray) -> tuple[float, np.ndarray]:
        loss, gradient = loss_with_gradient(_unflatten(flat, start))
        return loss + PULL * (flat - origin) @ (flat - origin), _flatten(gradient) + 2 * PULL * (flat - origin)

    options = {"maxiter": MOST_ITERATIONS, "ftol": 1e-12, "gtol": 1e-9}
    return _unflatten(minimize(objective, origin, jac=True, method="L-BFGS-B", options=options).x, start)


def loss_and_gradient(layers: Layers, rows: np.ndarray, shares: np.ndarray) -> tuple[float, Layers]:
    *layer_inputs, output = _activations(layers, rows, np.matmul)
    residuals = output - rows
    output_gradient = 2 * shares[:, None] * residuals
    gradient = []
    for layer, inputs in reversed(list(enumerate(layer_inputs))):
        gradient.append((inputs.T @ output_gradient, output_gradient.sum(axis=0)))
        if layer:
            output_gradient = (output_gradient @ layers[layer][0].T) * (1 - (GAIN * inputs) ** 2)
    return float(shares @ (residuals**2).sum(axis=1)), gradient[::-1]


def _activations(layers: Layers, rows: np.ndarray, product: Callable[..., np.ndarray]) -> list[np.ndarray]:
    """The rows, each hidden layer's output, and the reconstruction."""
    activations = [rows]
    for matrix, bias in layers[:-1]:
        activations.append(np.tanh(GAIN * (product(activations[-1], matrix) + bias)) / GAIN)
    matrix, bias = layers[-1]
    return [*activations, product(activations[-1], matrix) + bias]


def principal_layers(rows: np.ndarray, shares: np.ndarray, sizes: list[int]) -> Layers:
    mean = shares @ rows
    axes = np.linalg.eigh((rows - mean).T * shares @ (rows - mean)).eigenvectors[:, ::-1][:, : sizes[1]]
    between = [(np.eye(wide, narrow), np.zeros(narrow)) for wide, narrow in pairwise(sizes[1:-1])]
    return [(axes, -mean @ axes), *between, (axes.T, mean)]


def _flatten(layers: Layers) -> np.ndarray:
    return np.concatenate([part.ravel() for layer in layers for part in layer])


def _unflatten(flat: np.ndarray, like: Layers) -> Layers:
    parts = np.split(flat, np.cumsum([part.size for layer in like for part in layer]))
    return [(parts[2 * layer].reshape(matrix.shape), parts[2 * layer + 1]) for layer, (matrix, _) in enumerate(like)]

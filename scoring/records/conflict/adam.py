import numpy as np

BETA_1 = 0.9
BETA_2 = 0.99
"""With these decay rates (1 − β₁) / √(1 − β₂) is 1, so decaying sums can stand in for Adam's moving averages."""
EPSILON = 0.003
"""Larger than is usual, so that a trait with tiny gradients takes small steps."""


class Adam:
    """Adam (Kingma and Ba), which updates `weights` in place."""

    def __init__(self, weights: np.ndarray) -> None:
        self.weights = weights
        self.gradient_sum = np.zeros_like(weights)
        self.square_sum = np.zeros_like(weights)
        self.steps = 0

    def step(self, gradient: np.ndarray, learning_rate: float) -> None:
        """Take one step. `gradient` is overwritten."""
        self.steps += 1
        self.gradient_sum *= BETA_1
        self.gradient_sum += gradient
        self.square_sum *= BETA_2
        self.square_sum += np.square(gradient, out=gradient)
        update = np.sqrt(self.square_sum, out=gradient)
        update += EPSILON
        np.divide(self.gradient_sum, update, out=update)
        update *= learning_rate * (1 - BETA_2**self.steps) ** 0.5 / (1 - BETA_1**self.steps)
        self.weights -= update

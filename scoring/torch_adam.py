"""torch's own Adam without `torch.optim.Optimizer`, which takes seconds to load torch's compiler."""

from collections.abc import Iterable

import torch
from torch.optim.adam import adam


class Adam:
    def __init__(self, weights: list[torch.Tensor], beta_2: float = 0.999, epsilon: float = 1e-8) -> None:
        self.weights = [weight.detach() for weight in weights]
        self.beta_2 = beta_2
        self.epsilon = epsilon
        self.means = [torch.zeros_like(weight) for weight in weights]
        self.squares = [torch.zeros_like(weight) for weight in weights]
        self.steps = [weight.new_zeros(()) for weight in weights]

    def step(self, gradients: Iterable[torch.Tensor], learning_rate: float, weight_decay: float = 0) -> None:
        adam(
            self.weights,
            [gradient.contiguous() for gradient in gradients],
            self.means,
            self.squares,
            [],
            self.steps,
            fused=True,
            amsgrad=False,
            beta1=0.9,
            beta2=self.beta_2,
            lr=learning_rate,
            weight_decay=weight_decay,
            eps=self.epsilon,
            maximize=False,
        )

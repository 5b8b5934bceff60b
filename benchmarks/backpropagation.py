"""The two networks that are trained in NumPy, each beside a twin in torch, on one thread.

A network stays in NumPy only while its training, at the detector's defaults, is at least twice as fast there. A twin
gets the same start, batches and optimiser. It must reach the same weights in a short training; in a long one,
differences of rounding grow.
"""

import sys
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import torch
from common import LABELLED, cost_of, labelled, print_table, timed
from threadpoolctl import threadpool_limits

from scoring.observations import network as encoder
from scoring.records.conflict import adam
from scoring.records.conflict import training as conflict
from scoring.records.conflict.layout import Layout
from scoring.records.conflict.network import Parametrisation
from scoring.torch_adam import Adam

REPEATS = 9
Training = Callable[[], np.ndarray]


def conflict_in_torch(levels: np.ndarray, layout: Layout, log_shares: np.ndarray, random: np.random.Generator):
    """A product and a softmax for each field. That is quicker than one of each over fields padded to the widest."""
    traits = len(layout.traits)
    start = torch.from_numpy(conflict.initial_weights(layout, random))
    weights = [part.clone().requires_grad_() for part in start.split([traits, traits, len(layout.blocks)])]
    optimiser = Adam(weights, adam.BETA_2)
    has_trait = torch.from_numpy(layout.has_trait.toarray()).to_sparse()
    sizes = np.diff(layout.starts).tolist()
    priors = torch.from_numpy(log_shares)[:, None].split(sizes)
    rates = conflict.learning_rates(len(levels))
    unweighted = int(conflict.UNWEIGHTED_SHARE * len(rates))
    soundness = conflict.Soundness(layout, np.exp(log_shares), np.ones(len(log_shares)), unweighted)
    for step, batch in enumerate(conflict.batches(levels, layout, len(rates), random), 1):
        input_embedding = torch.sparse.mm(has_trait, weights[0]) / (1 - conflict.FIELD_DROPOUT)
        output_embedding = torch.sparse.mm(has_trait, weights[1]) / (1 - conflict.UNIT_DROPOUT)
        embedded = input_embedding.index_select(0, torch.from_numpy(batch.inputs.ravel()))
        embedded = embedded.unflatten(0, batch.inputs.shape)
        total = embedded.sum(0).masked_fill(torch.from_numpy(batch.dropped_units), -1e30)
        hidden = (total - embedded).add_(weights[2][:, None]).relu_()
        fields = zip(priors, output_embedding.split(sizes), [units.T for units in hidden.unbind()], strict=True)
        log_softmax = torch.cat([torch.addmm(*field).log_softmax(0) for field in fields])
        log_probabilities = log_softmax.gather(0, torch.from_numpy(batch.levels))
        record_weights = soundness.record_weights(batch.levels, log_probabilities.detach().exp().numpy())
        loss = -(log_probabilities.sum(0) * torch.from_numpy(record_weights).float()).mean()
        gradients = torch.autograd.grad(loss, weights)
        for gradient, embedding in zip(gradients, weights[:2], strict=False):
            gradient.add_(embedding.detach(), alpha=conflict.WEIGHT_DECAY / len(levels))
        # The NumPy optimiser adds its epsilon before the correction of the bias, and to a sum.
        optimiser.epsilon = adam.EPSILON * ((1 - adam.BETA_2) / (1 - adam.BETA_2**step)) ** 0.5
        optimiser.step(gradients, rates[step - 1])
    return Parametrisation(layout, log_shares).network(torch.cat(weights).detach().numpy())


def conflict_case(table: str, size: int | None = None) -> list[Training]:
    records = labelled(table).records[:size]
    layout = Layout.of(records)
    levels = layout.encode(records)
    log_shares = np.log((layout.count(levels) + 0.5) / len(levels), dtype=np.float32)
    return [
        lambda train=train: train(levels, layout, log_shares, np.random.default_rng(0)).output_embedding
        for train in (conflict.train, conflict_in_torch)
    ]


def encoder_gradient_in_torch(layers: encoder.Layers, rows: np.ndarray, shares: np.ndarray):
    weights = [torch.from_numpy(part).requires_grad_() for layer in layers for part in layer]
    values = targets = torch.from_numpy(rows)
    for matrix, bias in zip(weights[:-2:2], weights[1:-2:2], strict=True):
        values = torch.addmm(bias, values, matrix, beta=encoder.GAIN, alpha=encoder.GAIN).tanh_() / encoder.GAIN
    loss = (torch.addmm(weights[-1], values, weights[-2]) - targets).square().sum(1) @ torch.from_numpy(shares)
    gradients = [gradient.numpy() for gradient in torch.autograd.grad(loss, weights)]
    return loss.item(), list(zip(gradients[::2], gradients[1::2], strict=True))


def encoder_case(size: int, inputs: int, depth: int) -> list[Training]:
    """Both use SciPy's L-BFGS."""
    rows = np.random.default_rng(1).normal(0, 0.2, (size, inputs))
    shares = np.full(size, 1 / size)
    start = encoder.principal_layers(rows, shares, encoder.widths(inputs, depth))
    return [
        lambda loss=loss: encoder.minimise(partial(loss, rows=rows, shares=shares), start)[0][0]
        for loss in (encoder.loss_and_gradient, encoder_gradient_in_torch)
    ]


def check_twins() -> None:
    for trainings in (conflict_case("simulated-registry", 200), encoder_case(200, 2, 2)):
        ours, theirs = (train() for train in trainings)
        assert np.linalg.norm(ours - theirs) < 0.001 * np.linalg.norm(ours)


def rows() -> Iterator[list[object]]:
    cases = {
        **{f"`conflict`, on `{table}`": conflict_case(table) for table in LABELLED},
        "`super-encoder`, its defaults, 200 random values": encoder_case(200, 1, 1),
        "`super-encoder`, depth 3, 2,000 random rows of 4 inputs": encoder_case(2_000, 4, 3),
    }
    for name, trainings in cases.items():
        seconds = np.median([[timed(train)[1] for train in trainings] for _ in range(REPEATS)], axis=0)
        yield [name, *(f"{each:.4f}" for each in seconds), f"{seconds[1] / seconds[0]:.2f}×"]


if __name__ == "__main__":
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    with threadpool_limits(1):
        check_twins()
        print_table(["Training one network", "NumPy, CPU s", "torch, CPU s", "Speed-up"], rows())
    both, alone = (cost_of([sys.executable, "-c", f"import {names}"]) for names in ("numpy, torch", "numpy"))
    print(f"Importing torch takes a further {both.cpu_seconds - alone.cpu_seconds:.1f} CPU s.")

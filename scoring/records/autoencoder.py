"""The autoencoder: a record that a narrow network cannot rebuild is suspicious."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Annotated, Any, ClassVar, Self

import numpy as np
import pandas as pd
from msgspec import Meta

from scoring.detector import Detector, Explanation, parameter
from scoring.messages import InputError, Message, translatable
from scoring.progress import Progress, no_progress
from scoring.records import blame
from scoring.records.autoencoder_reconstruction import Reconstruction
from scoring.records.encoding import Vocabulary
from scoring.threads import one_torch_thread
from scoring.values.distinct import distinct_rows

MAX_VALUES = 50_000
"""Each value is an input and an output, so a batch's memory and time grow with their number."""


@dataclass(kw_only=True, eq=False)
class Autoencoder(Detector):
    """Scores the binary cross-entropy between a one-hot record and its reconstruction.

        score = −mean of [x · log x̂ + (1 − x) · log(1 − x̂)] over the one-hot units

    The network is the paper's: hidden layers of 16, 8 and 16 rectified units, trained with Adam. By default its
    output starts at each value's frequency, so that a few hundred larger steps without dropout are enough.
    `Autoencoder(**Autoencoder.PAPER)` is the paper's exact recipe.

    Röchner and Rothlauf (2023), “Unsupervised anomaly detection of implausible electronic health records: a
    real-world evaluation in cancer registries”.
    """

    name = "autoencoder"
    label = translatable("Autoencoder")
    description = translatable("Finds records that a small neural network cannot rebuild after compressing them.")
    version = 2
    takes: ClassVar[str] = "bins"
    PAPER: ClassVar[dict[str, Any]] = {
        "epochs": 20,
        "max_steps": 0,
        "batch_size": 32,
        "learning_rate": 0.001,
        "dropout": 0.2,
        "head_start": False,
    }

    epochs: Annotated[int, Meta(ge=1, le=10_000)] = parameter(20, translatable("Epochs"))
    max_steps: Annotated[int, Meta(ge=0, le=10**9)] = parameter(500, translatable("Maximum steps (0 for no limit)"))
    batch_size: Annotated[int, Meta(ge=1, le=4096)] = parameter(128, translatable("Batch size"))
    learning_rate: Annotated[float, Meta(gt=0, le=1)] = parameter(0.01, translatable("Learning rate"))
    dropout: Annotated[float, Meta(ge=0, le=0.9)] = parameter(0.0, translatable("Dropout"))
    head_start: bool = parameter(True, translatable("Start from the values’ frequencies"))

    @one_torch_thread()
    def fit(self, data: pd.DataFrame, labels: pd.Series | None = None, *, progress: Progress = no_progress) -> Self:
        from scoring.records.autoencoder_network import train

        self.check_parameters()
        self.vocabulary_, codes = Vocabulary.learn(data)
        _check_width(self.vocabulary_)
        records, positions = distinct_rows(codes)
        steps = min(self.epochs * math.ceil(len(data) / self.batch_size), self.max_steps or math.inf)
        self.weights_ = train(
            self._batches(records, np.bincount(positions), int(steps), progress),
            self.vocabulary_.sizes,
            shares=_value_shares(codes) if self.head_start else None,
            learning_rate=self.learning_rate,
            dropout=self.dropout,
            seed=self.random_state,
        )
        progress(1)
        return self

    def anomaly_score(self, data: pd.DataFrame) -> np.ndarray:
        records, positions = distinct_rows(self.vocabulary_.encode(data))
        losses = [part.losses() for part in Reconstruction.in_parts(self.weights_, records, self.vocabulary_.sizes)]
        return np.concatenate(losses)[positions]

    def explain(self, data: pd.DataFrame) -> list[Explanation]:
        """A field is suspect by its part of the loss."""
        records, positions = distinct_rows(self.vocabulary_.encode(data))
        suspects = []
        for part in Reconstruction.in_parts(self.weights_, records, self.vocabulary_.sizes):
            expected = part.likeliest_codes()
            suspects.append(blame.suspects(part.field_losses(), np.where(expected == part.codes, blame.NONE, expected)))
        return blame.explanations(np.concatenate(suspects)[positions], self.vocabulary_, _reason)

    def _batches(
        self, records: np.ndarray, repeats: np.ndarray, steps: int, progress: Progress
    ) -> Iterator[np.ndarray]:
        # Shuffling the sorted records keeps the model independent of the order of the file.
        order = np.repeat(np.arange(len(records)), repeats)
        random = np.random.default_rng(self.random_state)
        epochs = (random.permutation(order) for _ in range(self.epochs))
        size = self.batch_size
        batches = (epoch[start : start + size] for epoch in epochs for start in range(0, len(order), size))
        for step, batch in enumerate(islice(batches, steps)):
            progress(step / steps)
            yield records[batch]


def _value_shares(codes: np.ndarray) -> np.ndarray:
    return np.concatenate([np.bincount(column) for column in codes.T]) / (len(codes) + 1)


def _check_width(vocabulary: Vocabulary) -> None:
    if vocabulary.sizes.sum() > MAX_VALUES:
        raise InputError(
            "The variables have more than %(limit)s different values, too many for the autoencoder. "
            "Leave out “%(column)s”, which has the most.",
            limit=MAX_VALUES,
            column=vocabulary.columns[vocabulary.sizes.argmax()],
        )


def _reason(field: str | None, expected: str | None) -> Message:
    if field is None:
        return Message("The network rebuilds this record exactly.")
    if expected is None:
        return Message("The network rebuilds %(field)s least well, though it expects this value there.", field=field)
    if not expected:
        return Message("The network rebuilds %(field)s least well: it expects no value there.", field=field)
    return Message(
        "The network rebuilds %(field)s least well: it expects “%(value)s” there.", field=field, value=expected
    )

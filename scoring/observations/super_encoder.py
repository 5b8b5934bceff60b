"""Estiri and Murphy's semi-supervised encoder: an autoencoder of one measure, trained on a small sample of it."""

from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple, Self

import numpy as np
import pandas as pd
from msgspec import Meta

from scoring.detector import parameter
from scoring.messages import InputError, Message, translatable
from scoring.observations.checks import Reason
from scoring.observations.detector import Judgement, ObservationDetector
from scoring.observations.measures import numbers_in
from scoring.observations.network import Network
from scoring.progress import Progress, no_progress
from scoring.values.distinct import distinct_rows, distinct_values
from scoring.values.numbers import rounded

Features = Literal[
    "value", "value+age", "value+sex", "value+race", "value+age+sex", "value+age+race", "value+age+sex+race"
]
INPUTS = {"value": 1, "age": 1, "sex": 2, "race": 8}
"""How many inputs each feature takes. Sex and race have one for each of their commonest values."""

SMALLEST_SAMPLE = 100
"""The default share of a rare code would be too few values to span it."""
_MOST_TRAINING_ROWS = 2_000
_LARGEST_INPUT = 1e6
"""Inputs are clipped to this, so that the square of an absurd value does not overflow."""


def input_count(features: str) -> int:
    return sum(INPUTS[name] for name in features.split("+"))


class Encoder(NamedTuple):
    centre: np.ndarray
    span: np.ndarray
    network: Network

    def errors(self, inputs: np.ndarray) -> np.ndarray:
        return self.network.errors(_scaled(inputs, self.centre, self.span))


@dataclass(kw_only=True, eq=False)
class SuperEncoder(ObservationDetector):
    """Scores a value by how badly an autoencoder of its measure reconstructs it.

        score = ‖x − x̂‖,    with the inputs x scaled so that the training sample spans ±0.5

    Estiri and Murphy (2019), “Semi-supervised encoding for outlier detection in clinical observation data”.

    Unlike the paper's, the sample is spread evenly through the sorted values and loses its tails, and the network's
    start is not random. That keeps the flags the same from seed to seed.
    """

    name = "super-encoder"
    label = translatable("Super-encoder")
    description = translatable(
        "Estiri’s tanh autoencoder, trained on a small sample of each code. It flags what it can’t reconstruct."
    )

    features: Features = parameter("value", translatable("Features"))  # noqa: RUF009 - it makes a field
    depth: Annotated[int, Meta(ge=1, le=12)] = parameter(1, translatable("Architecture: 1 to the number of inputs"))
    sample: Annotated[float, Meta(gt=0, le=1)] = parameter(0.01, translatable("Share of the values to train on"))
    margin: Annotated[float, Meta(gt=0, le=1)] = parameter(0.01, translatable("Reconstruction error that is a flag"))
    trim: Annotated[float, Meta(ge=0, le=0.25)] = parameter(
        0.01, translatable("Share cut from each tail of the sample")
    )

    @property
    def threshold(self) -> float:
        return self.margin

    def fit(self, data: pd.DataFrame, labels: pd.Series | None = None, *, progress: Progress = no_progress) -> Self:
        self.check_parameters()
        if self.depth > input_count(self.features):
            raise InputError(
                "With these features the architecture can be at most %(most)s.", most=input_count(self.features)
            )
        names = self._features_of(data)
        self.levels_ = {name: _commonest(data[name], INPUTS[name]) for name in names if INPUTS[name] > 1}
        return super().fit(data, progress=progress)

    def _features_of(self, data: pd.DataFrame) -> list[str]:
        names = self.features.split("+")
        if absent := [name for name in names if name not in data]:
            raise InputError("The table has no column for: %(features)s. Choose other features.", features=absent)
        return names

    def _inputs(self, observations: pd.DataFrame) -> np.ndarray:
        columns = []
        for name in self._features_of(observations):
            if name not in self.levels_:
                columns.append(numbers_in(observations, name)[:, None])
                continue
            codes, values = distinct_values(observations[name])
            positions = pd.Index(self.levels_[name], dtype="str").get_indexer(pd.Index(values, dtype="str"))
            columns.append(positions[codes, None] == np.arange(INPUTS[name]))
        return np.hstack(columns, dtype=float)

    def _fit_measure(self, observations: pd.DataFrame) -> Encoder:
        sample = self._sample(self._inputs(observations))
        cut = int(np.ceil(self.trim * len(sample)))
        sample = sample[cut : len(sample) - cut]
        low = np.nan_to_num(np.fmin.reduce(sample))
        high = np.nan_to_num(np.fmax.reduce(sample))
        centre = (low + high) / 2
        span = np.where(high > low, high - low, np.maximum(np.abs(high), 1))
        # A level that the sample happens to lack is still 0 or 1.
        numeric = 1 + ("age" in self.features)
        centre[numeric:] = 0.5
        span[numeric:] = 1
        return Encoder(centre, span, Network.fit(*_pooled(_scaled(sample, centre, span)), self.depth))

    def _sample(self, inputs: np.ndarray) -> np.ndarray:
        """A systematic sample: every so many rows in the order of their values, from a random start."""
        size = min(len(inputs), max(round(self.sample * len(inputs)), SMALLEST_SAMPLE))
        start = np.random.default_rng(self.random_state).random()
        positions = np.minimum((np.arange(size) + start) * (len(inputs) / size), len(inputs) - 1).astype(int)
        if inputs.shape[1] == 1:
            return np.sort(inputs, axis=0)[positions]
        return inputs[np.lexsort(inputs.T[::-1])[positions]]

    def _score_measure(self, model: Encoder, observations: pd.DataFrame) -> np.ndarray:
        return model.errors(self._inputs(observations))

    def _judge_measure(self, model: Encoder, observations: pd.DataFrame) -> Judgement:
        scores = self._score_measure(model, observations)
        low, high = (rounded(model.centre[0] + side * model.span[0]) for side in (-0.5, 0.5))
        passed = Message(
            "The encoder reconstructs this value within its margin. It learned from %(low)s to %(high)s.",
            low=low,
            high=high,
        )
        failed = Message(
            "The encoder can’t reconstruct this value within its margin. It learned from %(low)s to %(high)s.",
            low=low,
            high=high,
        )
        return Judgement(scores, [Reason(passed), Reason(failed, "distribution")], (scores >= self.margin).astype(int))


def _scaled(inputs: np.ndarray, centre: np.ndarray, span: np.ndarray) -> np.ndarray:
    """Scale the inputs to the sample's span. A missing age lies in the middle."""
    return np.nan_to_num(np.clip((inputs - centre) / span, -_LARGEST_INPUT, _LARGEST_INPUT), copy=False)


def _commonest(column: pd.Series, count: int) -> list[str]:
    codes, values = distinct_values(column)
    counted = pd.Series(np.bincount(codes, minlength=len(values))).groupby(values).sum()
    return list(counted.drop("", errors="ignore").sort_values(ascending=False, kind="stable").index[:count])


def _pooled(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pool rows that nearly agree into their mean and count, so a large sample trains as fast as a small one."""
    for cells in (1_000, 200, 40, 8):
        distinct, positions = distinct_rows(np.round((rows + 0.5) * cells).astype(np.int32))
        if len(distinct) <= _MOST_TRAINING_ROWS:
            break
    weights = np.bincount(positions)
    return np.column_stack([np.bincount(positions, column) / weights for column in rows.T]), weights

"""What the detectors of observations share: one model for each measure, and a word on what they can't score."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from scoring.detector import Assessment, Explanation, OnePassDetector
from scoring.messages import InputError, Message
from scoring.observations.histogram import Histogram
from scoring.observations.measures import FEWEST_VALUES, Measure, measures, numbers_in, patient_numbers
from scoring.progress import Progress, no_progress
from scoring.values.cells import categories

SUSPECT = ("value", "code", "unit")
"""Items that agree in these are alike."""


class Reason(NamedTuple):
    message: Message
    basis: str = ""
    """What a flag rests on: distribution, placeholder or neighbours."""


class Judgement(NamedTuple):
    """The scores and reasons of one measure's values."""

    scores: np.ndarray
    reasons: Sequence[Reason]
    reason_of: np.ndarray
    """Each row's position in `reasons`."""


@dataclass(kw_only=True, eq=False)
class ObservationDetector(OnePassDetector):
    """Takes a frame with `code` and a numeric `value`.

    It may also have `patient`, `unit`, `name`, `sex` and `race` as text, and `time`, `age` and `bound` as numbers.
    """

    @property
    @abstractmethod
    def threshold(self) -> float:
        """A score of at least this is a flag."""

    @abstractmethod
    def _fit_measure(self, own: pd.DataFrame) -> Any: ...

    @abstractmethod
    def _score_measure(self, model: Any, own: pd.DataFrame) -> np.ndarray: ...

    @abstractmethod
    def _judge_measure(self, model: Any, own: pd.DataFrame) -> Judgement: ...

    def fit(self, data: pd.DataFrame, labels: pd.Series | None = None, *, progress: Progress = no_progress) -> Self:
        self.check_parameters()
        if data.empty:
            raise InputError("There is nothing to score: the table has no rows.")
        self.models_: dict[Measure, Any] = {}
        self.histograms_: dict[Measure, str] = {}
        done = 0
        for measure, rows, own in _apart(data):
            if len(rows) >= FEWEST_VALUES:
                self.models_[measure] = self._fit_measure(own)
                self.histograms_[measure] = Histogram.of(numbers_in(own, "value")).packed()
            progress((done := done + len(rows)) / len(data))
        return self

    def anomaly_score(self, data: pd.DataFrame) -> np.ndarray:
        scores = np.zeros(len(data))
        for measure, rows, own in _apart(data):
            if measure in self.models_:
                scores[rows] = self._score_measure(self.models_[measure], own)
        return scores

    def flagged(self, data: pd.DataFrame) -> np.ndarray:
        return self.anomaly_score(data) >= self.threshold

    def assess(self, data: pd.DataFrame) -> Assessment:
        """The details are `flagged` and its `basis`. A scored value's reason also carries its measure's `histogram`."""
        reasons = [
            Reason(Message("Not scored: the row has no code, or its result is no number.")),
            Reason(
                Message("Not scored: this code has fewer than %(fewest)s values in this unit.", fewest=FEWEST_VALUES)
            ),
        ]
        scores = np.zeros(len(data))
        reason_of = np.zeros(len(data), np.intp)
        for measure, rows, own in _apart(data):
            if measure not in self.models_:
                reason_of[rows] = 1
                continue
            judged = self._judge_measure(self.models_[measure], own)
            scores[rows] = judged.scores
            reason_of[rows] = judged.reason_of + len(reasons)
            for message, basis in judged.reasons:
                reasons.append(
                    Reason(Message(message.text, **message.values, histogram=self.histograms_[measure]), basis)
                )
        # With the time among its fields, a value that is odd only in its series is like no other.
        fields = {"": (), "neighbours": (*SUSPECT, "time")}
        explanations = [
            Explanation(tuple(name for name in fields.get(basis, SUSPECT) if name in data), message)
            for message, basis in reasons
        ]
        details = {
            "flagged": (scores >= self.threshold).astype(np.int8),
            "basis": categories(reason_of, [basis for _, basis in reasons]),
        }
        return Assessment(scores, explanations, reason_of, details)


def _apart(data: pd.DataFrame) -> Iterator[tuple[Measure, np.ndarray, pd.DataFrame]]:
    """Patients' names become numbers once, not for each measure."""
    numbered = data.assign(patient=patient_numbers(data).astype(np.int64))
    return ((measure, rows, numbered.take(rows)) for measure, rows in measures(data))

"""What the detectors of observations share: one model for each measure, and a word on what they can't score."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from scoring.detector import Assessment, Explanation, OnePassDetector
from scoring.messages import InputError, Message
from scoring.observations.checks import Assessing, Finding, Reason
from scoring.observations.histogram import Histogram
from scoring.observations.measures import FEWEST_VALUES, Measure, measures, numbers_in, patient_numbers
from scoring.observations.strays import MainUnits, Stray
from scoring.observations.two_numbers import with_second_numbers
from scoring.progress import Progress, no_progress
from scoring.values.cells import categories

SUSPECT = ("value", "code", "unit")
"""Items without a cause are alike if they agree in these."""
_FIELDS = {"": (), "neighbours": (*SUSPECT, "time"), "together": (*SUSPECT, "time")}
"""The suspect fields, by a flag's basis. The time keeps a value that is odd only beside others out of a group."""


class Judgement(NamedTuple):
    """The scores and reasons of one measure's values."""

    scores: np.ndarray
    reasons: Sequence[Reason]
    reason_of: np.ndarray
    """Each row's position in `reasons`."""


class Numbers(NamedTuple):
    """The numbers that are judged: a row for each item, and then one for each second number, as of 120/80."""

    data: pd.DataFrame
    measures: dict[Measure, np.ndarray]
    origins: np.ndarray
    """The item of each second number."""

    @classmethod
    def of(cls, data: pd.DataFrame) -> Self:
        # Patients' names become numbers once, not for each measure.
        both, origins = with_second_numbers(data.assign(patient=patient_numbers(data).astype(np.int64)))
        return cls(both, dict(measures(both)), origins)

    @property
    def items(self) -> np.ndarray:
        return np.append(np.arange(len(self.data) - len(self.origins)), self.origins)

    def in_main_units(self, strays: dict[Measure, Stray]) -> Self:
        if not strays:
            return self
        written = numbers_in(self.data, "value")
        values, rows = written.copy(), {measure: own for measure, own in self.measures.items() if measure not in strays}
        for stray in strays.values():
            values[stray.rows] = stray.converted(written)
            rows[stray.main.measure] = np.append(rows.get(stray.main.measure, stray.rows[:0]), stray.rows)
        return self._replace(data=self.data.assign(value=values), measures=rows)


@dataclass(kw_only=True, eq=False)
class ObservationDetector(OnePassDetector):
    """Takes a frame with `code` and a numeric `value`.

    It may also have `patient`, `unit`, `name`, `sex` and `race` as text, and `time`, `age`, `bound` and `second` as
    numbers.
    """

    version = 4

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

    def _fit_checks(self, numbers: Numbers) -> bool:
        """Learn what `_findings` needs, and say whether there is anything to check."""
        return False

    def _findings(self, written: Numbers, converted: Numbers, scores: np.ndarray) -> Iterator[Finding]:
        """The findings that no measure's own model makes. The `scores` rise with each finding."""
        return iter(())

    def fit(self, data: pd.DataFrame, labels: pd.Series | None = None, *, progress: Progress = no_progress) -> Self:
        self.check_parameters()
        if data.empty:
            raise InputError("There is nothing to score: the table has no rows.")
        numbers = Numbers.of(data)
        self.main_units_ = MainUnits.of(numbers.data, numbers.measures)
        self.models_: dict[Measure, Any] = {}
        self.histograms_: dict[Measure, str] = {}
        done = 0
        for measure, rows in numbers.measures.items():
            if measure in self.main_units_.modelled:
                own = numbers.data.take(rows)
                self.models_[measure] = self._fit_measure(own)
                self.histograms_[measure] = Histogram.of(numbers_in(own, "value")).packed()
            progress((done := done + len(rows)) / len(numbers.data))
        if not (self._fit_checks(numbers) or self.models_):
            raise InputError(
                "There is nothing to score: no code has %(fewest)s numbers in one unit. Give more values, or check "
                "which column holds the code.",
                fewest=FEWEST_VALUES,
            )
        return self

    def anomaly_score(self, data: pd.DataFrame) -> np.ndarray:
        return self._assessed(data, None).scores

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
        assessed = self._assessed(data, reasons)
        explanations = [
            Explanation(
                tuple(name for name in _FIELDS.get(basis, SUSPECT) if name in data),
                Message(message.text, **message.values, histogram=histogram) if histogram else message,
                proposed=(("value", meant),) if meant else (),
                cause=cause,
            )
            for message, basis, histogram, cause, meant in reasons
        ]
        details = {
            "flagged": (assessed.scores >= self.threshold).astype(np.int8),
            "basis": categories(assessed.reason_of, [reason.basis for reason in reasons]),
        }
        return Assessment(assessed.scores, explanations, assessed.reason_of, details)

    def _assessed(self, data: pd.DataFrame, reasons: list[Reason] | None) -> Assessing:
        written = Numbers.of(data)
        strays = self.main_units_.strays(written.data, written.measures)
        converted = written.in_main_units(strays)
        assessing = self._by_models(converted, reasons)
        for stray in strays.values():
            if remark := stray.remark():
                assessing.introduce(stray.rows, remark, is_as_written=not stray.is_converted)
            for finding in stray.findings(numbers_in(written.data, "value")):
                assessing.add(finding)
        for finding in self._findings(written, converted, assessing.scores):
            assessing.add(finding)

        seconds = np.arange(len(data), len(written.data))
        is_worse = assessing.scores[seconds] > assessing.scores[written.origins]
        worse, items = seconds[is_worse], written.origins[is_worse]
        assessing.introduce(worse, Message("This concerns the second number."), is_as_written=False)
        assessing.scores[items], assessing.reason_of[items] = assessing.scores[worse], assessing.reason_of[worse]
        return Assessing(self.threshold, assessing.scores[: len(data)], reasons, assessing.reason_of[: len(data)])

    def _by_models(self, numbers: Numbers, reasons: list[Reason] | None) -> Assessing:
        scores, reason_of = np.zeros(len(numbers.data)), np.zeros(len(numbers.data), np.intp)
        for measure, rows in numbers.measures.items():
            if measure not in self.models_:
                reason_of[rows] = 1
            elif reasons is None:
                scores[rows] = self._score_measure(self.models_[measure], numbers.data.take(rows))
            else:
                judged = self._judge_measure(self.models_[measure], numbers.data.take(rows))
                scores[rows] = judged.scores
                reason_of[rows] = judged.reason_of + len(reasons)
                reasons += [
                    reason._replace(
                        histogram=self.histograms_[measure], cause=reason.cause and f"{measure} {reason.cause}"
                    )
                    for reason in judged.reasons
                ]
        return Assessing(self.threshold, scores, reasons, reason_of)

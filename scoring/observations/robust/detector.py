"""The default detector for lab and vital values."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from scoring.messages import translatable
from scoring.observations.checks import Finding
from scoring.observations.detector import Judgement, Numbers, ObservationDetector
from scoring.observations.ranges import Range
from scoring.observations.robust.accepted import outside_ranges
from scoring.observations.robust.model import Model
from scoring.observations.robust.neighbours import Runs
from scoring.observations.robust.reasons import WORTH_EXPLAINING, reason_for, unremarkable
from scoring.observations.robust.saturations import above_full, saturations
from scoring.observations.robust.together import learned_orders, out_of_order
from scoring.variety import Variety


@dataclass(kw_only=True, eq=False)
class RobustDetector(ObservationDetector):
    """Tells the implausible from the merely sick, with no built-in ranges.

        excess = distance(value, median) / distance(limit, median),    on the measure's own scale (`Limits`)
        spike = change from the patient's nearest values / the largest believable change (`Model`)
        score = max(excess, spike),    each compressed above 1

    So 1 is a flag in every code. So is a value outside the accepted `ranges`, a saturation above 100%, and a value
    out of order with one that it was taken with. The method is this project's own: see docs/observations.md.
    """

    name = "robust"
    label = translatable("Robust limits")
    description = translatable(
        "Learns each code’s limits from the gaps in its tails, and looks for placeholders, for jumps in a patient’s "
        "series, and for slips of the unit or the decimal point."
    )
    variety = Variety(notable=1)

    ranges: Sequence[Range] = ()

    @property
    def threshold(self) -> float:
        return 1

    def _fit_checks(self, numbers: Numbers) -> bool:
        self.saturations_ = saturations(numbers)
        self.orders_ = learned_orders(numbers)
        return bool(self.ranges or self.saturations_ or self.orders_)

    def _findings(self, written: Numbers, converted: Numbers, scores: np.ndarray) -> Iterator[Finding]:
        yield from outside_ranges(self.ranges, written, self.main_units_)
        yield from above_full(self.saturations_, converted, scores)
        yield from out_of_order(self.orders_, converted, scores)

    def _fit_measure(self, observations: pd.DataFrame) -> Model:
        return Model.of(observations)

    def _score_measure(self, model: Model, observations: pd.DataFrame) -> np.ndarray:
        runs = Runs.of(observations)
        return model.evidence(runs).scores[runs.run_of]

    def _judge_measure(self, model: Model, observations: pd.DataFrame) -> Judgement:
        runs = Runs.of(observations)
        scores, *evidence = model.evidence(runs)
        notable = np.flatnonzero(scores >= WORTH_EXPLAINING)
        cases = zip(*(column[notable].tolist() for column in (runs.values, runs.bounds, *evidence)), strict=True)
        reason_of = np.zeros(len(scores), np.intp)
        reason_of[notable] = np.arange(1, len(notable) + 1)
        reasons = [unremarkable(model), *(reason_for(model, *case) for case in cases)]
        return Judgement(scores[runs.run_of], reasons, reason_of[runs.run_of])

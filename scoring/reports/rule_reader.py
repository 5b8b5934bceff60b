"""The default detector for reports."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scoring.messages import translatable
from scoring.reports.combining import combined
from scoring.reports.detector import ReportDetector
from scoring.reports.statuses import MARKERS, STATUSES
from scoring.reports.structure import Structured, structured
from scoring.reports.values import TOSS_UP

DOUBT = np.array([0.2, 0.2, 0.1, 0.5])
"""Where the probability goes that a rule's answer does not get."""
RIVALS = np.array([1, 1, 0.1, 0])
"""Where it goes if a result is stated, but may be another marker's."""


@dataclass(kw_only=True, eq=False)
class RuleReader(ReportDetector):
    """Reads each mention by the rules of `rules.py`, and scores as in `ReportDetector`. The rules are this project's.

        P(the status that a rule reads) = the trust in that rule

    Labels calibrate its confidence, and change no rule.
    """

    name = "patterns"
    version = 2
    label = translatable("Patterns")
    description = translatable("Reads each mention of a marker by fixed rules. It needs no training.")

    def statuses(self, texts: Sequence[str]) -> list[dict[str, str]]:
        """What each text says of each marker. It needs no `fit`, which only calibrates."""
        reports = list(map(structured, texts))
        read = np.array(STATUSES)[combined(reports, self._mention_probabilities(reports)).argmax(axis=2)]
        return [dict(zip(MARKERS, row, strict=True)) for row in read.tolist()]

    def _mention_probabilities(self, reports: Sequence[Structured]) -> np.ndarray:
        values = [value for report in reports for value in report.values]
        answered = np.eye(len(STATUSES))[[STATUSES.index(value.status) for value in values]]
        trust = np.array([value.trust for value in values])[:, None]
        doubt = np.where(trust > TOSS_UP, DOUBT, RIVALS) * (1 - answered)
        return trust * answered + (1 - trust) * doubt / doubt.sum(axis=1, keepdims=True)

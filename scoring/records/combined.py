from typing import Self

import numpy as np
import pandas as pd

from scoring.detector import Assessment, Explanation, OnePassDetector
from scoring.messages import Message, translatable
from scoring.progress import Progress, no_progress, part_of
from scoring.records.conflict import ConflictDetector
from scoring.records.rules import RuleDetector
from scoring.records.rules.detector import DetectorWithRules, joined

WORTH_SAYING = 1.0
"""A rule of less weight is the registry's practice, and no reason to show a record."""


class CombinedDetector(DetectorWithRules, OnePassDetector):
    """Adds up two kinds of evidence that are both on the scale of log-odds.

    score = the score of `ConflictDetector` + the score of `RuleDetector`
    """

    name = "combined"
    label = translatable("Rules and conflict")
    description = translatable("Applies the rules that can run, and finds contradictions that no rule foresees.")
    version = 4

    def fit(self, data: pd.DataFrame, labels: pd.Series | None = None, *, progress: Progress = no_progress) -> Self:
        book = self.rule_book()
        self.rules_ = None
        if book.built_in or book.own:
            self.rules_ = RuleDetector(**self.get_params())
            self.rules_.fit(data, progress=part_of(progress, 0, 0.05))
        self.conflict_ = ConflictDetector(settings=self.settings, random_state=self.random_state)
        self.conflict_.fit(data, labels, progress=part_of(progress, 0.05, 1))
        return self

    def anomaly_score(self, data: pd.DataFrame) -> np.ndarray:
        scores = self.conflict_.anomaly_score(data)
        return scores + self.rules_.anomaly_score(data) if self.rules_ else scores

    def assess(self, data: pd.DataFrame) -> Assessment:
        conflict = self.conflict_.assess(data)
        if not self.rules_:
            return conflict
        explanations = list(conflict.explanations)
        explanation_of = conflict.explanation_of.copy()
        for row, failed in self.rules_.failures(data, WORTH_SAYING).items():
            explanations.append(_merge_explanations(failed, explanations[explanation_of[row]]))
            explanation_of[row] = len(explanations) - 1
        return Assessment(conflict.scores + self.rules_.anomaly_score(data), explanations, explanation_of)


def _merge_explanations(failed: Explanation, conflict: Explanation) -> Explanation:
    """A rule says which fields clash; the rest of the record says which of them is the wrong one."""
    fields, reasons = failed.fields, [failed.reason]
    if conflict.fields and conflict.fields[0] in fields:
        fields = tuple(dict.fromkeys([conflict.fields[0], *fields]))
        if len(conflict.fields) > 1:
            reasons.append(Message("In the data, %(clash)s", clash=conflict.reason))
    return Explanation(fields, joined(reasons), failed.proposed)

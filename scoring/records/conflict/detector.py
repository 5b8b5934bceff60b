from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from scoring.detector import Assessment, Explanation, OnePassDetector
from scoring.messages import Message, translatable
from scoring.progress import Progress, no_progress, part_of
from scoring.records.cleaning import tnm_variables
from scoring.records.conflict import grouping
from scoring.records.conflict.group import Group, Judged, evenly, keys_of
from scoring.records.conflict.inputs import Inputs
from scoring.records.conflict.reasons import Reasons
from scoring.records.conflict.training import FEW_RECORDS, Effort
from scoring.records.encoding import check_not_empty
from scoring.records.settings import RecordSettings

FIRST_EFFORT = Effort()
WIDE_FIRST_EFFORT = Effort(rounds=1, most_folds=3, counted=2_500)
"""For a first group that is not narrow, where at least two others follow."""
FURTHER_EFFORT = Effort(records=25_000, rounds=1, steps=200, most_folds=2, counted=500, codes=1_500)
"""For the groups after the first, which has the columns that matter most."""
FURTHER_WEIGHT = 0.6
"""Where the first describes the tumour, they count this much. Else many loose relations would bury its faults."""
CELLS_AT_ONCE = 2_000_000


@dataclass(kw_only=True, eq=False)
class ConflictDetector(OnePassDetector):
    """Scores how much less likely a value is given the rest of its record than it usually is.

        conflict(field) = log mean P(value | rest, among its holders) − log P(value | rest) − doubt / 2
        score = softplus(worst conflict) + 0.45 · softplus(second worst)

    `doubt` is the collision entropy of the prediction. For a value that depends on nothing, the first term is
    log P(value), so rarity alone scores nothing. The rest is the field's group of related columns, and a record has the
    score of its worst group. The method is this project's own: see docs/conflict.md.
    """

    name = "conflict"
    label = translatable("Conflict")
    description = translatable("Finds values that contradict the rest of their record, and says which.")
    version = 4
    quick_cells = 1_100_000
    takes: ClassVar[str] = "record"

    settings: RecordSettings | None = None
    """The columns' uses and roles. Without them, every column is a clinical variable."""

    def fit(self, data: pd.DataFrame, labels: pd.Series | None = None, *, progress: Progress = no_progress) -> Self:
        check_not_empty(data)
        inputs = Inputs.of(data, self.settings)
        groups = self._column_groups(inputs.for_screening())
        is_wide = len(groups) > 2 and len(groups[0]) > grouping.NARROW and len(data) > FEW_RECORDS
        efforts = [WIDE_FIRST_EFFORT if is_wide else FIRST_EFFORT, *[FURTHER_EFFORT] * (len(groups) - 1)]
        self.groups_ = [
            Group.fit(
                inputs.variables[names],
                inputs.layout(names, effort.codes),
                effort=effort,
                seed=self.random_state,
                progress=part_of(progress, number / len(groups), (number + 1) / len(groups)),
            )
            for number, (names, effort) in enumerate(zip(groups, efforts, strict=False))
        ]
        self.left_out_ = sorted(inputs.without_meaning.difference(*groups))
        self.weights_ = np.ones(len(groups))
        if groups and not inputs.core.isdisjoint(groups[0]):
            self.weights_[1:] = FURTHER_WEIGHT
        progress(1)
        return self

    def anomaly_score(self, data: pd.DataFrame) -> np.ndarray:
        if not self.groups_:
            return np.zeros(len(data))
        return np.concatenate([scores.max(axis=0) for _, _, scores in self._judged(data)])

    def assess(self, data: pd.DataFrame) -> Assessment:
        if not self.groups_:
            nothing = Explanation((), Message("No two clinical columns vary together, so no values can clash."))
            return Assessment(self.anomaly_score(data), [nothing], np.zeros(len(data), np.intp))
        reasons = [Reasons(group) for group in self.groups_]
        worst_scores = []
        explanation_of = []
        explanations: list[Explanation] = []
        for inputs, judgements, scores in self._judged(data):
            worst_scores.append(scores.max(axis=0))
            explanation_of.append(np.empty(scores.shape[1], np.intp))
            for number in np.unique(worst_group := scores.argmax(axis=0)):
                rows = np.flatnonzero(worst_group == number)
                explained, positions = reasons[number].explain(inputs, judgements[number], rows)
                explanation_of[-1][rows] = positions + len(explanations)
                explanations += explained
        assessment = Assessment(np.concatenate(worst_scores), explanations, np.concatenate(explanation_of))
        return assessment.with_fields_renamed(tnm_variables(self.settings) if self.settings else {})

    def _column_groups(self, inputs: Inputs) -> list[list[str]]:
        screened = set(sorted(inputs.variables, key=lambda name: name not in inputs.core)[: grouping.MOST_SCREENED])
        variables = inputs.variables
        layout = inputs.layout([name for name in variables if name in screened])
        _, different = np.unique(keys_of(variables, layout, self.random_state), return_index=True)
        sample = layout.encode(variables.iloc[evenly(different, grouping.screened_rows(len(layout.names)))])
        return grouping.column_groups(layout, sample, inputs.core)

    def _judged(self, data: pd.DataFrame) -> Iterator[tuple[Inputs, list[Judged], np.ndarray]]:
        """For each chunk of the records: what each group makes of them, and their scores as groups by records."""
        size = CELLS_AT_ONCE // sum(len(group.model.layout.names) for group in self.groups_)
        data = data.drop(columns=self.left_out_, errors="ignore")
        for start in range(0, max(len(data), 1), size):
            inputs = Inputs.of(data.iloc[start : start + size], self.settings)
            judgements = [group.judge(inputs) for group in self.groups_]
            scores = np.array([each.evidence.scores[each.positions] for each in judgements])
            yield inputs, judgements, scores * self.weights_[:, None]

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from scoring.detector import Assessment, Explanation, OnePassDetector
from scoring.messages import Message, translatable
from scoring.progress import Progress, no_progress
from scoring.records.encoding import check_not_empty, columns_by_name
from scoring.records.relations.blame import Fault, find_faults, total
from scoring.records.relations.crowding import discounts
from scoring.records.relations.discovery import discover
from scoring.records.relations.relation import Relation
from scoring.records.relations.variables import Variable, Variables, columns_read, learn_variables, read_variables
from scoring.records.settings import RecordSettings
from scoring.values.dates import latest_day

MOST_FAULTS_TOLD = 3


@dataclass(kw_only=True, eq=False)
class RelationDetector(OnePassDetector):
    """Scores a record by how firmly the relations that it breaks hold in the rest of the table.

        firmness(exception) ≈ log(records that keep to the relation / records that break it)
        score = the greatest firmness + 0.25 · the sum of the others

    It has no medical knowledge. docs/relations.md lists the forms of relation.
    """

    name = "relations"
    label = translatable("Relations")
    description = translatable("Learns what holds in the table almost without exception, and finds the exceptions.")
    version = 2
    quick_cells = 2_000_000
    takes: ClassVar[str] = "record"

    settings: RecordSettings
    switched_off: Sequence[str] = ()
    """The keys of relations that are not applied. Any other key is ignored."""
    as_of: date | None = None
    """The day on which the records were received, where a range of past dates ends. By default, that of `fit`."""

    def fit(self, data: pd.DataFrame, labels: pd.Series | None = None, *, progress: Progress = no_progress) -> Self:
        check_not_empty(data)
        columns_by_name(data, (column.name for column in columns_read(self.settings)))
        variables = learn_variables(data, self.settings)
        self.readings_ = [variable.reading for variable in variables.values()]
        self.relations_ = discover(variables, self.settings.core, latest_day(self.as_of), self.random_state, progress)
        """All that were learned, also those that are switched off."""
        self.discounts_ = discounts(self._applied(), self.settings.core, len(data))
        return self

    def listed_relations(self) -> list[Relation]:
        """The relations worth showing: those between columns, and those of one column that have exceptions."""
        return [relation for relation in self.relations_ if len(relation.columns) > 1 or relation.exceptions]

    def faults(self, data: pd.DataFrame) -> dict[int, list[Fault]]:
        """The faults of each record that has any, by its position, the gravest first."""
        return self._faults(data, self.variables(data, self.relations_))

    def anomaly_score(self, data: pd.DataFrame) -> np.ndarray:
        return _scores(self.faults(data), len(data))

    def assess(self, data: pd.DataFrame) -> Assessment:
        variables = self.variables(data, self.relations_)
        faults = self._faults(data, variables)
        explanations = [Explanation((), Message("The record breaks no relation."))]
        explanations += [_explanation(found, variables, row) for row, found in faults.items()]
        explanation_of = np.zeros(len(data), np.intp)
        explanation_of[list(faults)] = np.arange(1, len(explanations))
        return Assessment(_scores(faults, len(data)), explanations, explanation_of)

    def columns_for(self, relations: Sequence[Relation]) -> set[str]:
        """The columns that it takes to check these of its relations, with any that a split date may lie in."""
        own = {name for relation in relations for name in (*relation.columns, *dict(relation.excused))}
        return own.union(column.name for column in self.settings.columns if column.part)

    def variables(self, data: pd.DataFrame, relations: Sequence[Relation]) -> dict[str, Variable]:
        """The `columns_for` these relations, read as in fitting."""
        used = self.columns_for(relations)
        columns_by_name(data, (reading.name for reading in self.readings_ if reading.name in used))
        return read_variables(data, (reading for reading in self.readings_ if reading.name in used), self.settings)

    def _faults(self, data: pd.DataFrame, variables: Variables) -> dict[int, list[Fault]]:
        return find_faults(self._applied(), variables, self.discounts_, self._rare_but_right(data))

    def _rare_but_right(self, data: pd.DataFrame) -> dict[str, np.ndarray]:
        """For some columns, the records in which the value is known to be right. This detector knows of none."""
        return {}

    def _applied(self) -> list[Relation]:
        return [each for each in self.relations_ if each.key not in self.switched_off]


def _scores(faults: dict[int, list[Fault]], size: int) -> np.ndarray:
    scores = np.zeros(size)
    scores[list(faults)] = [total([fault.score for fault in found]) for found in faults.values()]
    return scores


def _explanation(faults: list[Fault], variables: Variables, row: int) -> Explanation:
    fields = dict.fromkeys(name for fault in faults for each in fault.fields for name in variables[each].reading.fields)
    reasons = [reason for fault in faults[:MOST_FAULTS_TOLD] for reason in fault.reasons(variables, row)]
    proposed = tuple(pair for fault in faults for pair in fault.proposed(variables, row))
    reason = reasons[0] if len(reasons) == 1 else Message("%(text)s", text=reasons)
    return Explanation(tuple(fields), reason, proposed, faults[0].cause)

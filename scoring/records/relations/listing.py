"""A table's relations as a registry reads them: each with its exceptions, and the rule that it would make."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

import numpy as np
import pandas as pd

from scoring.messages import Message
from scoring.records.relations.adopting import Draft, draft_rule
from scoring.records.relations.detector import RelationDetector
from scoring.records.relations.relation import Relation
from scoring.records.relations.variables import Variables

MOST_REASONS = 500
"""Of a relation's exceptions, the firmest so many are put into words."""


class Listed(NamedTuple):
    relation: Relation
    description: Message
    rows: np.ndarray
    """The positions of the exceptions, the firmest first."""
    firmness: float
    """That of the first of them."""
    reasons: list[Message]
    draft: Draft


def list_relations(detector: RelationDetector, data: pd.DataFrame, as_of: date) -> Iterator[Listed]:
    """What a fitted detector has learned from these records, switched off or not."""
    variables = _read(detector, data)
    for relation in detector.listed_relations():
        firmness, is_broken, case = relation.check_with_excuses(variables)
        rows = np.flatnonzero(is_broken)
        rows = rows[np.argsort(-firmness[rows], kind="stable")]
        reasons = [relation.reason(variables, row, int(case[row])) for row in rows[:MOST_REASONS].tolist()]
        draft = draft_rule(relation, variables, rows, as_of)
        description = _description(relation, excused=relation.exceptions - len(rows))
        yield Listed(relation, description, rows, float(firmness[rows].max(initial=0)), reasons, draft)


def _description(relation: Relation, *, excused: int) -> Message:
    if not (relation.excused and excused):
        return relation.describe()
    return Message(
        "%(relation)s Records with their own group’s codes, which are no exceptions: %(count)s.",
        relation=relation.describe(),
        count=excused,
    )


def _read(detector: RelationDetector, data: pd.DataFrame) -> Variables:
    """The columns, with only those codes for unknown that they hold, since a rule lists them."""
    variables = detector.variables(data, detector.listed_relations())
    for name, variable in variables.items():
        held = sorted(set(variable.reading.unknown).intersection(data[name].unique()))
        variables[name] = variable._replace(reading=variable.reading._replace(unknown=tuple(held)))
    return variables

"""A group of records, such as one region's or one edition's, may have codes of its own. They are no exceptions.

Nor are the records of a clinical state to which a relation between amounts does not apply.
"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from scoring.records.relations.relation import Relation
from scoring.records.relations.screening import column_counts
from scoring.records.relations.variables import Variables

FEWEST_RECORDS = 10
NEARLY_ALL = 0.9
MOST_STATES = 4


class States:
    """The columns of a few codes that give a record's clinical state."""

    def __init__(self, variables: Variables) -> None:
        self.variables = variables
        codes = (each for each in variables.values() if each.reading.scale == "code" and not each.reading.is_context)
        self.columns = [each.codes for each in codes if len(each.values) <= MOST_STATES]
        self.by_record = np.column_stack(self.columns) if self.columns else None

    def explain(self, relation: Relation) -> bool:
        """Whether nearly all exceptions are in one state, in which most records are exceptions.

        The time to a recurrence is that to the last contact, unless there was one. Such a relation is no law.
        """
        if relation.exceptions < FEWEST_RECORDS or self.by_record is None:
            return False
        firmness, is_broken, _ = relation.check(self.variables)
        is_checked, of_exceptions = firmness != 0, self.by_record[is_broken]
        for state in range(MOST_STATES):
            broken = column_counts(of_exceptions == state)
            for column in np.flatnonzero(broken >= NEARLY_ALL * relation.exceptions):
                if 2 * broken[column] > np.count_nonzero(is_checked & (self.columns[column] == state)):
                    return True
        return False


def with_local_codes(relations: list[Relation], variables: Variables) -> list[Relation]:
    """A group that one relation excuses is excused by all that end in the same column."""
    groups = defaultdict[str, set[tuple[str, str]]](set)
    sizes = {name: variable.counts for name, variable in variables.items() if variable.reading.scale == "code"}
    for relation in relations:
        groups[relation.columns[-1]].update(_local_groups(relation, variables, sizes))
    return [replace(relation, excused=tuple(sorted(groups[relation.columns[-1]]))) for relation in relations]


def _local_groups(relation: Relation, variables: Variables, sizes: dict[str, np.ndarray]) -> Iterator[tuple[str, str]]:
    """The groups in which nearly every record breaks the relation with a value that is usual nowhere.

    `sizes` has the records with each value of each column of codes.
    """
    if relation.exceptions < FEWEST_RECORDS:
        return
    rows = np.flatnonzero(relation.check(variables).is_broken & relation.may_be_local(variables[relation.columns[-1]]))
    for name, size in sizes.items() if len(rows) >= FEWEST_RECORDS else ():
        if name not in relation.columns:
            odd = variables[name].take(rows).counts
            codes = np.flatnonzero(odd >= np.maximum(NEARLY_ALL * size, FEWEST_RECORDS))
            yield from ((name, variables[name].values[code]) for code in codes)

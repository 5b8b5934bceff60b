"""A group of records, such as one region's or one edition's, may have codes of its own. They are no exceptions.

Nor are the records of a clinical state to which a relation between amounts does not apply.
"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from scoring.records.relations.relation import Relation
from scoring.records.relations.variables import Variables

FEWEST_RECORDS = 10
NEARLY_ALL = 0.9
MOST_STATES = 4


def depends_on_a_state(relation: Relation, variables: Variables) -> bool:
    """Whether nearly all exceptions are in one clinical state, in which most records are exceptions.

    The time to a recurrence is that to the last contact, unless there was one. Such a relation is no law.
    """
    if relation.exceptions < FEWEST_RECORDS:
        return False
    firmness, is_broken, _ = relation.check(variables)
    for variable in variables.values():
        if variable.reading.scale == "code" and not variable.reading.is_context and len(variable.values) <= MOST_STATES:
            broken, checked = (variable.take(np.flatnonzero(rows)).counts for rows in (is_broken, firmness))
            if np.any((broken >= NEARLY_ALL * relation.exceptions) & (2 * broken > checked)):
                return True
    return False


def with_local_codes(relations: list[Relation], variables: Variables) -> list[Relation]:
    """A group that one relation excuses is excused by all that end in the same column."""
    groups = defaultdict[str, set[tuple[str, str]]](set)
    for relation in relations:
        groups[relation.columns[-1]].update(_local_groups(relation, variables))
    return [replace(relation, excused=tuple(sorted(groups[relation.columns[-1]]))) for relation in relations]


def _local_groups(relation: Relation, variables: Variables) -> Iterator[tuple[str, str]]:
    """The groups in which nearly every record breaks the relation with a value that is usual nowhere."""
    if relation.exceptions < FEWEST_RECORDS:
        return
    rows = np.flatnonzero(relation.check(variables).is_broken & relation.may_be_local(variables[relation.columns[-1]]))
    for name, variable in variables.items():
        if name not in relation.columns and variable.reading.scale == "code":
            odd = np.bincount(variable.codes[rows] + 1, minlength=len(variable.values) + 1)[1:]
            if odd.max(initial=0) >= FEWEST_RECORDS:
                codes = np.flatnonzero(odd >= np.maximum(NEARLY_ALL * variable.counts, FEWEST_RECORDS))
                yield from ((name, variable.values[code]) for code in codes)

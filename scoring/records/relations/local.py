"""A group of records, such as one region's or one edition's, may have codes of its own. They are no exceptions."""

import numpy as np
from msgspec.structs import replace

from scoring.records.relations.relation import Relation
from scoring.records.relations.variables import Variables

FEWEST_RECORDS = 10
NEARLY_ALL = 0.9


def with_local_codes(relation: Relation, variables: Variables) -> Relation:
    """Excuse the largest group in which nearly every record has a value that is usual nowhere else."""
    if relation.exceptions < FEWEST_RECORDS:
        return relation
    is_local = relation.may_be_local(variables[relation.columns[-1]])
    if np.count_nonzero(is_local) < FEWEST_RECORDS:
        return relation
    rows = np.flatnonzero(relation.check(variables).is_broken & is_local)
    groups: list[tuple[int, tuple[str, ...]]] = [(FEWEST_RECORDS - 1, ())]
    for name, variable in variables.items():
        if name not in relation.columns and variable.reading.scale == "code":
            odd = np.bincount(variable.codes[rows] + 1, minlength=len(variable.values) + 1)[1:]
            if odd.max(initial=0) >= FEWEST_RECORDS:
                odd[odd < NEARLY_ALL * variable.counts] = 0
                groups.append((int(odd.max()), (name, variable.values[odd.argmax()])))
    return replace(relation, excused=max(groups, key=lambda group: group[0])[1])

"""From the relations that a record breaks to the fields at fault."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from scoring.messages import Message
from scoring.records.relations.dependence import Dependence
from scoring.records.relations.relation import CULPRIT, Relation
from scoring.records.relations.variables import Variables, take

LEAST_FIRMNESS = 1.5
"""An exception that is less firm is no reason to look at a record."""
FURTHER = 0.25
"""The weight of each exception after the firmest, since one wrong value often breaks several relations."""
CLOSE = 0.75
"""A field with this share of the blame of the likeliest is named too."""
MOST_REASONS = 2


class Breach(NamedTuple):
    relation: Relation
    firmness: float
    case: int

    @property
    def suspects(self) -> dict[str, float]:
        return self.relation.suspects_in(self.case)


class Fault(NamedTuple):
    """One wrong value, as far as can be told, and the exceptions that it explains."""

    fields: tuple[str, ...]
    """The field at fault, and after it any that could as well be."""
    score: float
    breaches: tuple[Breach, ...]
    """The firmest first."""
    is_clear: bool
    """Whether no other field would explain them as well, as a mistyped birth explains an age that doesn't fit."""

    @property
    def cause(self) -> str:
        """The key of the firmest relation that is broken. The records of one systematic fault share it."""
        return self.breaches[0].relation.key

    def reasons(self, variables: Variables, row: int) -> list[Message]:
        """The firmest breaches, without any that only adds columns to another, or turns it round."""
        told: list[Breach] = []
        for breach in sorted(self.breaches, key=lambda each: max(len(each.relation.columns), 2)):
            columns = set(breach.relation.columns)
            if not any(len(each.relation.columns) > 1 and columns.issuperset(each.relation.columns) for each in told):
                told.append(breach)
        told = sorted(told, key=lambda each: -each.firmness)[:MOST_REASONS]
        return [each.relation.reason(variables, row, each.case) for each in told]

    def proposed(self, variables: Variables, row: int) -> tuple[tuple[str, str], ...]:
        """The value for the first field, if it is clearly at fault and all relations that name one agree on it."""
        field = self.fields[0]
        values = {each.relation.fitting(variables, row, each.case, field) for each in self.breaches} - {""}
        return ((field, values.pop()),) if self.is_clear and len(values) == 1 else ()


def find_faults(
    relations: Sequence[Relation],
    variables: Variables,
    discounts: Mapping[str, float],
    rare_but_right: Mapping[str, np.ndarray],
) -> dict[int, list[Fault]]:
    """The faults of each record that has any, by its position, the gravest first.

    `discounts` are by relation. `rare_but_right` marks, by column, the records whose value breaks no dependence.
    """
    breaches = defaultdict(list)
    for relation in relations:
        firmness, is_broken, case = relation.check_with_excuses(variables)
        if isinstance(relation, Dependence):
            for name in rare_but_right.keys() & relation.columns:
                is_broken = is_broken & ~rare_but_right[name]
        discounted = np.maximum(firmness - discounts.get(relation.key, 0), LEAST_FIRMNESS)
        for row in np.flatnonzero(is_broken & (firmness >= LEAST_FIRMNESS)).tolist():
            breaches[row].append(Breach(relation, float(discounted[row]), int(case[row])))
    rows = np.array(sorted(breaches), np.intp)
    suspected = {name for found in breaches.values() for breach in found for name in breach.relation.columns}
    support = _support(relations, take(variables, rows), suspected, len(rows))
    return {
        row: sorted(_faults(breaches[row], support, place), key=lambda fault: -fault.score)
        for place, row in enumerate(rows.tolist())
    }


def total(scores: Sequence[float]) -> float:
    return max(scores) + FURTHER * (sum(scores) - max(scores))


def _support(relations: Sequence[Relation], variables: Variables, names: set[str], size: int) -> dict[str, np.ndarray]:
    """How firmly the relations that each record keeps to speak for its value in each of these columns."""
    support = {name: np.zeros(size) for name in names}
    for relation in relations:
        if relation.vouches and not names.isdisjoint(relation.columns):
            firmness, is_broken, _ = relation.check(variables)
            kept = np.where(is_broken, 0, relation.vouches * firmness)
            for name, weight in relation.suspects.items():
                if name in names:
                    support[name] = np.maximum(support[name], kept if weight == CULPRIT else kept / 2)
    return support


def _faults(breaches: list[Breach], support: dict[str, np.ndarray], place: int) -> Iterator[Fault]:
    """Blame the field that explains most of the breaches and has least support, and go on with those that are left."""
    breaches = sorted(breaches, key=lambda breach: -breach.firmness)
    while breaches:
        blame: dict[str, float] = defaultdict(float)
        for breach in breaches:
            for name, weight in breach.suspects.items():
                blame[name] += weight * breach.firmness
        for name in blame:
            blame[name] /= 1 + support[name][place] / breaches[0].firmness
        field = max(blame, key=blame.__getitem__)
        explained = [breach for breach in breaches if field in breach.relation.columns]
        breaches = [breach for breach in breaches if field not in breach.relation.columns]
        in_all = set.intersection(*(set(breach.relation.columns) for breach in explained)) - {field}
        borne_out = {name for name in blame if support[name][place] >= explained[0].firmness}
        equals = {name for name in in_all - borne_out if all(each.suspects[name] == CULPRIT for each in explained)}
        rivals = [name for name in blame if name in equals or (name in in_all and blame[name] >= CLOSE * blame[field])]
        score = total([breach.firmness for breach in explained])
        # If other relations bear out even the likeliest field, no one slip explains the record: it is rare but right.
        yield Fault((field, *rivals), score / 2 if field in borne_out else score, tuple(explained), not equals)

"""A column's values are written in one format, or a few."""

import re
from collections import Counter
from collections.abc import Collection

import numpy as np

from scoring.messages import Message, translatable
from scoring.records.relations.chance import log_odds
from scoring.records.relations.order import MOST_EXCEPTIONS
from scoring.records.relations.relation import Check, Relation
from scoring.records.relations.variables import MISSING, Variable, Variables
from scoring.records.rules.shapes import shape

FEWEST_VALUES = 10
"""With fewer different values for each shape, a column has a list of values and no format."""
MOST_SHAPES = 4
USUAL_SHARE = 0.01
"""A shape is usual if this share of the records has it, or one of its values recurs in a tenth as many."""
_RECURRING = 4
_SCATTERED = 4
"""Slips scatter. A shape whose values are this many times rarer than the commonest shape's needs a larger share."""

_DIGIT = re.compile(r"\d")
_ONLY_NINES = re.compile(r"(\D*)(9+)(\D*)")
_BOUNDED_OR_RANGE = re.compile(r"(?:[<>≤≥]=? ?)?\d+(?:[.,]\d+)?(?:\+| ?[-–] ?\d+)?(?: \w+)?")
_UNKNOWN = re.compile(r"[9xX./ -]+|[0./ -]+|\W+")

_HOLDS = {
    "code": translatable("%(column)s is written like %(examples)s in %(holding)s records. Odd values: %(exceptions)s."),
    "number": translatable("%(column)s is a number in %(holding)s records. Odd values: %(exceptions)s."),
    "date": translatable("%(column)s is a valid date in %(holding)s records. Odd values: %(exceptions)s."),
}
_BROKEN = {
    "code": translatable(
        "%(column)s is “%(value)s”, but it is written like %(examples)s in %(holding)s records. Odd values: "
        "%(exceptions)s."
    ),
    "number": translatable(
        "%(column)s is “%(value)s”, but it is a number in %(holding)s records. Odd values: %(exceptions)s."
    ),
    "date": translatable(
        "%(column)s is “%(value)s”, but it is a valid date in %(holding)s records. Odd values: %(exceptions)s."
    ),
}


class Format(Relation, frozen=True, kw_only=True):
    """A shape has A for each letter and 9 for each digit. A column of numbers or dates needs none."""

    scale: str
    shapes: tuple[str, ...]
    examples: tuple[str, ...]
    """The commonest value of each shape."""
    any_length: bool
    """Whether a shape has one sign for a whole run of letters or digits."""
    usual_values: tuple[str, ...]
    """The words that recur in place of a value, such as “pending”."""
    firmness: float

    def describe(self) -> Message:
        return Message(
            _HOLDS[self.scale],
            column=self.columns[0],
            examples=[f"“{example}”" for example in self.examples],
            holding=self.holding,
            exceptions=self.exceptions,
        )

    def check(self, variables: Variables) -> Check:
        variable = variables[self.columns[0]]
        if self.scale == "code":
            is_odd = np.array([not self.has_usual_shape(value) for value in variable.values], bool)
        else:
            is_odd = _is_unreadable(variable)
        is_odd[is_odd] = [_is_strange(variable.values[p], self.usual_values) for p in np.flatnonzero(is_odd)]
        return Check.uniform(self.firmness, variable.codes != MISSING, np.append(is_odd, False)[variable.codes])

    def has_usual_shape(self, value: str) -> bool:
        return shape(value, any_length=self.any_length) in self.shapes

    def reason(self, variables: Variables, row: int, case: int) -> Message:
        variable = variables[self.columns[0]]
        own = {"column": variable.reading.fields, "value": variable.value(row)}
        return Message(_BROKEN[self.scale], **self.describe().values | own)


def learn_format(variables: Variables, name: str) -> Format | None:
    variable = variables[name]
    values, counts = variable.values, variable.counts
    if len(values) < FEWEST_VALUES:
        return None
    records = int(counts.sum())
    recurs = counts >= max(_RECURRING, USUAL_SHARE * records / 10)
    any_length, usual_shapes, usual_values = False, [], []
    is_recurring_word = recurs.copy()
    is_recurring_word[recurs] = [not _DIGIT.search(values[position]) for position in np.flatnonzero(recurs)]
    if variable.reading.scale == "code":
        for any_length in (True,) if _are_numbered_on(values) else (False, True):
            shapes = [shape(value, any_length=any_length) for value in values]
            usual_shapes = _usual_shapes(shapes, counts, recurs)
            if any_length or len({shape(each, any_length=True) for each in usual_shapes}) == len(usual_shapes):
                break
        if any_length:
            usual_shapes = [each for each in usual_shapes if "9" in each]
            usual_values = [values[position] for position in np.flatnonzero(is_recurring_word)]
        groups = [np.array([each == usual for each in shapes]) for usual in usual_shapes[: MOST_SHAPES + 1]]
        if not 0 < len(groups) <= MOST_SHAPES or np.sum(groups) < FEWEST_VALUES * len(groups):
            return None
        if len(usual_values) > MOST_SHAPES:
            return None
    else:
        is_odd = _is_unreadable(variable)
        is_usual = is_recurring_word | (recurs & (counts >= USUAL_SHARE * records))
        usual_values = [values[position] for position in np.flatnonzero(is_odd & is_usual)]
        groups = [~is_odd]
    fits = np.logical_or.reduce(groups)
    odd = [p for p in np.flatnonzero(~fits) if _is_strange(values[p], usual_values)]
    exceptions, holding = int(counts[odd].sum()), int(counts[fits].sum())
    if not holding or exceptions > MOST_EXCEPTIONS * holding:
        return None
    return Format(
        columns=(name,),
        records=holding + exceptions,
        exceptions=exceptions,
        scale=variable.reading.scale,
        shapes=tuple(usual_shapes),
        examples=tuple(values[int(np.argmax(counts * group))] for group in groups if usual_shapes),
        any_length=any_length,
        usual_values=tuple(usual_values),
        # A format is as firm as the records and the different values together make it.
        firmness=float(log_odds(holding, exceptions) + max(log_odds(fits.sum() + len(odd), len(odd)), 0)) / 2,
    )


def _are_numbered_on(values: list[str]) -> bool:
    """Whether a numbering runs on into more digits, as from K9 to K10, so that their number is no part of a format."""
    last = (match.groups() for match in map(_ONLY_NINES.fullmatch, values) if match)
    return not {f"{start}1{'0' * len(nines)}{end}" for start, nines, end in last}.isdisjoint(values)


def _is_strange(value: str, usual_values: Collection[str]) -> bool:
    """Whether a value that lacks the format is neither a usual word nor a sign for unknown."""
    return value not in usual_values and not _UNKNOWN.fullmatch(value)


def _usual_shapes(shapes: list[str], counts: np.ndarray, recurs: np.ndarray) -> list[str]:
    totals, values = Counter[str](), Counter(shapes)
    for each, count in zip(shapes, counts.tolist(), strict=True):
        totals[each] += count
    recurring = {shapes[position] for position in np.flatnonzero(recurs & (counts >= USUAL_SHARE * counts.max()))}
    least = max(_RECURRING, USUAL_SHARE * counts.sum())
    ((commonest, _),) = totals.most_common(1)

    def is_usual(each: str) -> bool:
        is_scattered = _SCATTERED * totals[each] / values[each] <= totals[commonest] / values[commonest]
        needed = max(least, MOST_EXCEPTIONS * counts.sum()) if is_scattered else least
        return totals[each] >= needed or each in recurring

    return [each for each, _ in totals.most_common() if is_usual(each)]


def _is_unreadable(variable: Variable) -> np.ndarray:
    """Whether each value is no date, or else neither a number nor a bound or range such as “<0.1” and “60-64”."""
    is_odd = np.isnan(variable.bounds[0][:-1])
    if variable.reading.scale == "number":
        is_odd[is_odd] = [not _BOUNDED_OR_RANGE.fullmatch(variable.values[p]) for p in np.flatnonzero(is_odd)]
    return is_odd

"""Turns a relation into the conditions of an own rule, which then no longer depend on what an extract bears out."""

from collections.abc import Iterable, Iterator
from datetime import date
from typing import NamedTuple

import numpy as np

from scoring.messages import Message
from scoring.records.relations.bands import Bands
from scoring.records.relations.dependence import Dependence
from scoring.records.relations.extremes import Range
from scoring.records.relations.formats import Format
from scoring.records.relations.order import Order
from scoring.records.relations.relation import Relation
from scoring.records.relations.slips import Spelling
from scoring.records.relations.sums import ROUNDINGS, Difference
from scoring.records.relations.variables import Variable, Variables
from scoring.records.rules.condition import MOST_TABLE_LINES, MOST_VALUES, TODAY, Condition, quantity
from scoring.values.dates import latest_day

FEWEST_RECORDS = 5
"""A case of fewer records is too thin to make law, and a rule outlives the extract that holds those patients."""
MOST_NEW_VALUES = 0.001
"""A column whose single values make a greater share of its records will go on bringing new ones that are right."""
_DAYS = (np.datetime64("1000-01-01"), np.datetime64("9999-12-31"))


class Draft(NamedTuple):
    message: Message
    """What is wrong with an exception. It has no values or counts, so it is true of every extract."""
    conditions: tuple[Condition, ...]
    """None where too few records bear the relation out."""


def draft_rule(relation: Relation, variables: Variables, exceptions: np.ndarray, as_of: date) -> Draft:
    """The rule that the rows `exceptions` fail."""
    message, conditions = _offence(relation, variables, exceptions, as_of)
    return Draft(message, (*_exemptions(relation, variables), *conditions) if conditions else ())


def _offence(relation: Relation, variables: Variables, exceptions: np.ndarray, as_of: date) -> Draft:
    match relation:
        case Dependence():
            return _of_dependence(relation)
        case Bands():
            return _of_bands(relation)
        case Order():
            return _of_order(relation)
        case Difference():
            return _of_difference(relation)
        case Format():
            return _of_format(relation, variables[relation.columns[0]], exceptions)
        case Spelling():
            return _of_spelling(variables[relation.columns[0]], exceptions)
        case Range():
            return _of_range(relation, variables[relation.columns[0]], as_of)
    raise NotImplementedError(relation.form)


def _exemptions(relation: Relation, variables: Variables) -> Iterator[Condition]:
    """A relation passes over the codes for unknown that it found, such as 999, and over a group's own codes."""
    for name in relation.columns:
        yield from _listing(name, "is_not_one_of", variables[name].reading.unknown)
    last = variables[relation.columns[-1]]
    own_codes = np.unique(last.codes[relation.is_excused(variables)])
    yield from _listing(last.reading.name, "is_not_one_of", (last.values[code] for code in own_codes))


def _of_dependence(relation: Dependence) -> Draft:
    *given, column = relation.columns
    cases = sorted(relation.cases, key=lambda case: -case.records)[:MOST_TABLE_LINES]
    table = sorted((*case.given, case.usual) for case in cases if case.records - case.exceptions >= FEWEST_RECORDS)
    lookup = Condition(column, "differs_from_table", other=given[0], further="".join(given[1:]), table=tuple(table))
    return Draft(Message("%(column)s does not fit %(given)s.", column=column, given=given), (lookup,) if table else ())


def _of_bands(relation: Bands) -> Draft:
    number, category = relation.columns
    table = tuple(
        (band.value, band.start.below if band.start else "", band.end.above if band.end else "")
        for band in relation.bands
        if band.records - band.exceptions >= FEWEST_RECORDS
    )
    lookup = Condition(number, "reaches_limit_in_table", other=category, table=table)
    return Draft(
        Message("%(column)s does not fit %(given)s.", column=category, given=number), (lookup,) if table else ()
    )


def _of_order(relation: Order) -> Draft:
    earlier, later = relation.columns
    if relation.scale == "date":
        message = Message("%(later)s is before %(earlier)s.", later=later, earlier=earlier)
        return Draft(message, (Condition(later, "earlier_by_more_than", ("0",), earlier, "days"),))
    message = Message("%(later)s is less than %(earlier)s.", later=later, earlier=earlier)
    return Draft(message, (Condition(later, "less_than", other=earlier),))


def _of_difference(relation: Difference) -> Draft:
    test = "differs_from_time" if relation.of_dates else "differs_from_difference"
    deviations = tuple(map(str, ROUNDINGS[relation.tolerance]))
    formula = Condition(relation.result, test, deviations, relation.end, relation.unit or "days", relation.start)
    message = Message("%(column)s does not fit %(given)s.", column=relation.result, given=formula.columns[1:])
    return Draft(message, (formula,))


def _of_format(relation: Format, variable: Variable, exceptions: np.ndarray) -> Draft:
    column, right = variable.reading.name, _right_values(variable, exceptions)
    if relation.scale == "code":
        offence = Condition(column, "is_not_written_like", relation.shapes)
        tolerated = (value for value in right if not relation.has_usual_shape(value))
    else:
        offence = Condition(column, "is_unreadable")
        is_number = relation.scale == "number"
        unreadable = {value for value, low in zip(variable.values, variable.bounds[0], strict=False) if np.isnan(low)}
        tolerated = (value for value in right if value in unreadable or (is_number and np.isnan(quantity(value))))
    message = Message("%(column)s is not written as usual.", column=column)
    return Draft(message, (*_listing(column, "is_not_one_of", tolerated), offence))


def _of_spelling(variable: Variable, exceptions: np.ndarray) -> Draft:
    """A column with a closed list of values gets that list. Any other gets the misspellings that were found."""
    column, right = variable.reading.name, _right_values(variable, exceptions)
    wrong = [value for value in variable.values if value not in right]
    is_closed = len(right) <= MOST_VALUES and list(right.values()).count(1) <= MOST_NEW_VALUES * sum(right.values())
    if is_closed and not {value.casefold() for value in wrong} & {value.casefold() for value in right}:
        message = Message("%(column)s has none of its known values.", column=column)
        return Draft(message, _listing(column, "is_not_one_of", right))
    return Draft(Message("%(column)s is misspelt.", column=column), _listing(column, "is_one_of", wrong))


def _of_range(relation: Range, variable: Variable, as_of: date) -> Draft:
    column = variable.reading.name
    if variable.reading.scale == "date":
        days = np.array([np.ceil(relation.fences[0]), np.floor(relation.fences[1])]).astype("M8[D]")
        least, most = map(str, np.clip(days, *_DAYS))
        # Later deliveries bring later dates, which a fixed day would come to flag.
        bounds = least, TODAY if relation.most <= latest_day(as_of) else most
    else:
        bounds = _rounded(relation.fences[0], variable), _rounded(relation.fences[1], variable)
    message = Message("%(column)s lies far outside its usual range.", column=column)
    return Draft(message, (Condition(column, "is_outside", bounds),))


def _rounded(fence: float, variable: Variable) -> str:
    """The fence with as few digits as leave every value of the column on its side."""
    numbers = variable.bounds[0]
    shortened = (np.format_float_positional(fence + 0, digits, fractional=False, trim="-") for digits in range(2, 18))
    return next(
        text for text in shortened if np.array_equal(np.sign(numbers - float(text)), np.sign(numbers - fence), True)
    )


def _right_values(variable: Variable, exceptions: np.ndarray) -> dict[str, int]:
    """The values that no exception has, with their counts."""
    wrong = set(variable.codes[exceptions].tolist())
    counts = variable.counts.tolist()
    return {value: counts[code] for code, value in enumerate(variable.values) if code not in wrong}


def _listing(column: str, test: str, values: Iterable[str]) -> tuple[Condition, ...]:
    listed = tuple(values)[:MOST_VALUES]
    return (Condition(column, test, listed),) if listed else ()

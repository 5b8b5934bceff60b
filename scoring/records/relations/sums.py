"""A number is the difference of two others, or the time between two dates. Every sum can be put that way."""

from collections.abc import Iterable, Iterator
from itertools import permutations, product

import numpy as np

from scoring.messages import Message
from scoring.records.relations.chance import evidence, evidence_needed, log_odds
from scoring.records.relations.order import MOST_EXCEPTIONS
from scoring.records.relations.relation import CULPRIT, Check, Relation
from scoring.records.relations.variables import MISSING, Variable, Variables
from scoring.records.rules.condition import DAYS_IN, UNITS

DAYS = {"" if unit == "days" else unit: length for unit, length in DAYS_IN.items()}
"""The unit "" leaves a difference as it is, which between dates is in days."""
ROUNDINGS = {
    "exact": (0, 0),
    "decimal": (-0.1, 0.1),
    "down": (-1, 0),
    "nearest": (-0.5, 0.5),
    "up": (0, 1),
    "any": (-1, 1),
}
"""How far the number may lie from the difference, the strictest first."""
_LEAP_DAYS = 3
"""Calendar months and years end up to so many days from those of average length."""
_TIGHT_ENOUGH = 0.02
"""A stricter rounding is chosen if it has at most this share of records as further exceptions."""
_SLIGHT = 0.5
_SLIGHT_OF_DATES = 0.8
"""The weight of a miss by less than one unit. It may be another rounding, but a date's mistyped year gives one too."""
_SCREENED_ROWS = 48
_MARGIN = 0.1
"""A right result may lie this share of the known results' span beyond it, but not across 0."""
_ABSURD = 1
"""The case in which the terms give a result that no record could have, such as a negative age. So a term is wrong."""
NONE = ""
"""In place of a column, for a number that is another in a different unit, such as an age in days and in years."""


class Difference(Relation, frozen=True, kw_only=True):
    """`result` = `end` − `start`, with days turned into the `unit`, and rounded."""

    vouches = 1

    result: str
    start: str
    end: str
    unit: str
    rounding: str
    tolerance: str
    """The rounding that a record must keep to. Who turns days into years may round either way."""
    of_dates: bool
    gross: int
    """The exceptions that no other way of rounding would explain."""
    possible: tuple[float, float]
    """The least and the greatest result that can be right."""

    @property
    def suspects(self) -> dict[str, float]:
        return dict.fromkeys((self.result, *self.columns), CULPRIT)

    def suspects_in(self, case: int) -> dict[str, float]:
        return self.suspects | {self.result: CULPRIT / 2} if case == _ABSURD else self.suspects

    def describe(self) -> Message:
        return Message(
            "%(result)s agrees with %(formula)s in %(holding)s of the %(records)s records that state them.",
            result=self.result,
            formula=self._formula(self.start, self.end),
            holding=self.holding,
            records=self.records,
        )

    def check(self, variables: Variables) -> Check:
        terms = [_bounds(variables, name) for name in (self.result, self.start, self.end)]
        miss = _miss(terms, self.unit, self.tolerance)
        firmness = log_odds(self.records, self.exceptions)
        if self.unit:
            slight = firmness * (_SLIGHT_OF_DATES if self.of_dates else _SLIGHT)
            firmness = np.select([miss >= 1, miss > 0], [log_odds(self.records, self.gross), slight], firmness)
        least, most = _allowed(terms[1], terms[2], self.unit, self.rounding)
        case = np.where((most < self.possible[0]) | (least > self.possible[1]), _ABSURD, 0)
        return Check.uniform(firmness, ~np.isnan(miss), miss > 0)._replace(case=case)

    def reason(self, variables: Variables, row: int, case: int) -> Message:
        start, end = (
            name
            and Message(
                "%(column)s (%(value)s)", column=variables[name].reading.fields, value=variables[name].value(row)
            )
            for name in (self.start, self.end)
        )
        result, first, last = self._terms(variables, row)
        amounts = (last - first[::-1]) / DAYS[self.unit]
        # Rounded too far, the amount would read as the very number that it contradicts.
        digits = 2 if np.any(np.abs(amounts - result[0]) < 0.15) else 1
        least, most = amounts.round(digits if self.unit else 9).tolist()
        return Message(
            "%(result)s is %(value)s, but %(formula)s is %(amount)s. They agree in %(holding)s of the %(records)s "
            "records that state them.",
            result=self.result,
            value=variables[self.result].value(row),
            formula=self._formula(start, end),
            amount=_written(least)
            if least == most
            else Message("from %(least)s to %(most)s", least=_written(least), most=_written(most)),
            holding=self.holding,
            records=self.records,
        )

    def fitting(self, variables: Variables, row: int, case: int, column: str) -> str:
        if len(variables[column].reading.fields) > 1 or (case == _ABSURD and column == self.result):
            return ""
        terms = self._terms(variables, row)
        (result, _), (start, _), (end, _) = terms
        if self.rounding == "exact" and not self.unit and all(low == high for low, high in terms):
            number = {self.result: end - start, self.start: end - result, self.end: start + result}[column]
            is_date = variables[column].reading.scale == "date"
            return str(np.datetime64(round(number), "D")) if is_date else _written(number)
        if column != self.result or self.rounding in ("exact", "decimal"):
            return ""
        least, most = _allowed(terms[1], terms[2], self.unit, self.rounding)
        return str(int(np.ceil(least))) if np.ceil(least) == np.floor(most) else ""

    def _terms(self, variables: Variables, row: int) -> list[np.ndarray]:
        """The bounds of one record's result, start and end."""
        names = self.result, self.start, self.end
        return [variables[name].bounds[:, variables[name].codes[row]] if name else np.zeros(2) for name in names]

    def _formula(self, start: str | Message, end: str | Message) -> Message:
        """Each column's name has a place of its own, by which a reason is withheld once the column is hidden."""
        unit = Message(UNITS[self.unit or "days"])
        if self.of_dates:
            return Message("the time in %(unit)s from %(start)s to %(end)s", unit=unit, start=start, end=end)
        difference = Message("%(text)s", text=end)
        if start:
            difference = (
                Message("%(end)s − %(start)s", end=end, start=start) if end else Message("−%(start)s", start=start)
            )
        if self.unit:
            return Message("%(days)s, turned from days into %(unit)s,", days=difference, unit=unit)
        return difference


Terms = tuple[str, str, str, str]
"""The result, the start, the end and the unit."""


def difference_candidates(sample: Variables, related: Iterable[tuple[str, str]]) -> Iterator[Terms]:
    """Look for the third term in a few records of each pair that rises or falls together, as two terms always do."""
    names = [name for name, variable in sample.items() if is_summable(variable)]
    scales = np.array([*(sample[name].reading.scale for name in names), "number"])
    bounds, positions = _side_by_side([sample[name] for name in names])
    names.append(NONE)
    for pair in related:
        rows = np.flatnonzero(~np.isnan(sample[pair[0]].low + sample[pair[1]].low))[: 8 * _SCREENED_ROWS]
        cells = positions.take(rows, axis=1)
        filled_first = np.argsort(np.isnan(bounds[0])[cells], axis=1, kind="stable")[:, :_SCREENED_ROWS]
        columns = np.array([*(np.full(len(names), names.index(name)) for name in pair), np.arange(len(names))])
        terms = bounds.take(cells[columns[:, :, None], filled_first], axis=1)
        are_dates, are_codes = scales[columns] == "date", scales[columns] == "code"
        for (result, start, end), unit in product(permutations(range(3)), DAYS):
            is_possible = ~are_dates[result] & (are_dates[start] == are_dates[end])
            # A column of a few values holds no days.
            thirds = np.flatnonzero(is_possible & ~((are_codes[start] | are_codes[end]) & bool(unit)))
            if not len(thirds):
                continue
            placed = [terms[:, place].take(thirds, axis=1) for place in (result, start, end)]
            for third in thirds[_promising(placed, unit, are_dates[end][thirds])]:
                triple = (*pair, names[third])
                if triple[2] not in pair and triple[result] and (triple[2] or unit):
                    yield triple[result], triple[start], triple[end], unit


def _side_by_side(variables: list[Variable]) -> tuple[np.ndarray, np.ndarray]:
    """The bounds of all columns' values in a row, and each cell's position there, as columns by records.

    A last column of zeros is `NONE`.
    """
    sizes = [each.bounds.shape[1] for each in variables]
    starts = np.cumsum([0, *sizes])
    positions = np.full((len(starts), len(variables[0].codes)), starts[:, None], np.int32)
    for of_column, variable, size in zip(positions, variables, sizes, strict=False):
        of_column += variable.codes
        of_column[variable.codes == MISSING] += size
    return np.hstack([*(each.bounds for each in variables), np.zeros((2, 1))]), positions


def _promising(terms: list[np.ndarray], unit: str, of_dates: np.ndarray) -> np.ndarray:
    """The positions of the candidates that mostly fit, and fit worse with any term taken from the next record.

    Else a wide table has thousands: a column, its near copy, and any third that is mostly 0.
    """
    miss = _miss(terms, unit, "any")
    fitting = np.flatnonzero((miss <= 0).sum(axis=1) > 3 * (miss > 0).sum(axis=1))
    if not len(fitting):
        return fitting
    terms = [term[:, fitting] for term in terms]
    is_whole = ~of_dates[fitting] & (not unit) & ~(np.array(terms) % 1 > 0).any(axis=(0, 1, 3))

    def missed_share(terms: list[np.ndarray]) -> np.ndarray:
        miss = np.where(is_whole[:, None], _miss(terms, unit, "exact"), _miss(terms, unit, "any"))
        return (miss > 0).sum(axis=1) / np.maximum((~np.isnan(miss)).sum(axis=1), 1)

    own = missed_share(terms)
    is_promising = own < 1 / 4
    for place, term in enumerate(terms):
        mixed = missed_share([*terms[:place], np.roll(term, 1, axis=2), *terms[place + 1 :]])
        is_left_out = bool(unit) & (place > 0) & ~term.any(axis=(0, 2))
        is_promising &= (mixed > 2 * own) | is_left_out
    return fitting[is_promising]


def is_summable(variable: Variable) -> bool:
    """Counts and scores with few values are scored as categories, and can be terms all the same."""
    are_numbers = len(variable.values) > 2 and not np.isnan(variable.bounds[0][:-1]).any()
    return variable.reading.scale != "code" or (are_numbers and len(variable.values) <= 12)


def learn_difference(variables: Variables, candidate: Terms) -> Difference | None:
    *names, unit = candidate
    terms = [_bounds(variables, name) for name in names]
    is_filled = ~np.isnan(sum(term[0] for term in terms))
    terms = [term[:, is_filled] for term in terms]
    records = int(is_filled.sum())
    of_dates = bool(names[2]) and variables[names[2]].reading.scale == "date"
    # Whole numbers that are one off are not a rounded sum, but days may be counted with both ends.
    is_whole = not (unit or of_dates or any((term[0] % 1).any() for term in terms))
    roundings = ["exact"] if is_whole else ["exact", "decimal"] if not (unit or of_dates) else ROUNDINGS
    broken = {rounding: int(np.count_nonzero(_miss(terms, unit, rounding) > 0)) for rounding in roundings}
    rounding = next(each for each in broken if broken[each] <= min(broken.values()) + _TIGHT_ENOUGH * records)
    tolerance = "any" if unit and not of_dates and rounding not in ("exact", "decimal") else rounding
    if not records or broken[tolerance] > MOST_EXCEPTIONS * records:
        return None

    def chance_without(place: int) -> float:
        """The share of exceptions if this term came from other records."""
        mixed = np.random.default_rng(0).permutation(np.argsort(terms[place][0]))
        paired = np.lexsort([term[0] for term in terms])
        others = [term[:, mixed if position == place else paired] for position, term in enumerate(terms)]
        return float(np.mean(_miss(others, unit, tolerance) > 0))

    chance = min(chance_without(place) for place, name in enumerate(names) if name)
    if evidence(broken[tolerance], records, chance) < evidence_needed(len(variables) ** 3 * len(DAYS) * len(ROUNDINGS)):
        return None
    result, start, end = names
    return Difference(
        columns=tuple(sorted(filter(None, names))),
        records=records,
        exceptions=broken[tolerance],
        result=result,
        start=start,
        end=end,
        unit=unit,
        rounding=rounding,
        tolerance=tolerance,
        of_dates=of_dates,
        gross=int(np.count_nonzero(_miss(terms, unit, tolerance) >= 1)),
        possible=_possible(terms[0][0][_miss(terms, unit, tolerance) <= 0]),
    )


def _possible(results: np.ndarray) -> tuple[float, float]:
    least, most = float(results.min()), float(results.max())
    margin = _MARGIN * (most - least)
    return max(least - margin, 0 if least >= 0 else -np.inf), min(most + margin, 0 if most <= 0 else np.inf)


def _written(number: float) -> str:
    return np.format_float_positional(round(number, 9) + 0, trim="-")


def _bounds(variables: Variables, name: str) -> np.ndarray:
    if name:
        return variables[name].bounds[:, variables[name].codes]
    return np.zeros((2, len(next(iter(variables.values())).codes)))


def _allowed(start: np.ndarray, end: np.ndarray, unit: str, rounding: str) -> tuple[np.ndarray, np.ndarray]:
    """The least and the greatest result that these bounds of the start and the end allow."""
    slack = _LEAP_DAYS if unit in ("months", "years") else 1e-6
    below, above = ROUNDINGS[rounding]
    return (end[0] - start[1] - slack) / DAYS[unit] + below, (end[1] - start[0] + slack) / DAYS[unit] + above


def _miss(terms: list[np.ndarray], unit: str, rounding: str) -> np.ndarray:
    """By how much each result lies outside what is allowed: at most 0 if it is within, and NaN if a term is missing."""
    result, start, end = terms
    least, most = _allowed(start, end, unit, rounding)
    return np.maximum(least - result[0], result[0] - most)

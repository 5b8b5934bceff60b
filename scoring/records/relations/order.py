"""One date or number never passes another."""

from collections.abc import Iterator

import numpy as np

from scoring.messages import Message, translatable
from scoring.records.relations.chance import GAIN, evidence, evidence_needed, log_odds
from scoring.records.relations.relation import CULPRIT, PARTNER, Check, Relation
from scoring.records.relations.screening import MOST_ROWS, strongest
from scoring.records.relations.variables import Variable, Variables

MOST_EXCEPTIONS = 0.05
MOST_TRIED = 400
"""Up to so many candidates, all are tried. A hundred dates in a row would give five thousand."""
_GAIN = {"number": GAIN, "date": 3}
"""Dates that are years apart keep their order by chance in most records, and it is a law all the same."""
_MANY_EXCEPTIONS = 10
_MANY_SHARE = 0.01
_STEP = 3
"""At a limit, the numbers on one side are at least this many times as dense as on the other."""
_COMPARISONS = 200_000_000

_HOLDS = {
    "date": translatable("%(later)s is not before %(earlier)s in %(holding)s of the %(records)s records with both."),
    "number": translatable("%(later)s is at least %(earlier)s in %(holding)s of the %(records)s records with both."),
}
_BROKEN = {
    "date": translatable("%(later)s (%(second)s) is before %(earlier)s (%(first)s). %(relation)s"),
    "number": translatable("%(later)s (%(second)s) is less than %(earlier)s (%(first)s). %(relation)s"),
}


class Order(Relation, frozen=True, kw_only=True):
    """The first column is not after, or not above, the second. A partial date breaks it only if all its days do."""

    vouches = 0.25

    scale: str
    year: str = ""
    """The column that is merely the year, or the month, of the other."""

    @property
    def suspects(self) -> dict[str, float]:
        """A wrong date would as a rule break other relations too."""
        return {name: CULPRIT if self.year in ("", name) else PARTNER for name in self.columns}

    def describe(self) -> Message:
        earlier, later = self.columns
        return Message(_HOLDS[self.scale], earlier=earlier, later=later, holding=self.holding, records=self.records)

    def check(self, variables: Variables) -> Check:
        room = variables[self.columns[1]].high - variables[self.columns[0]].low
        return Check.uniform(log_odds(self.records, self.exceptions), ~np.isnan(room), room < 0)

    def reason(self, variables: Variables, row: int, case: int) -> Message:
        earlier, later = (variables[name].reading.fields for name in self.columns)
        first, second = (variables[name].value(row) for name in self.columns)
        return Message(
            _BROKEN[self.scale], earlier=earlier, later=later, first=first, second=second, relation=self.describe()
        )

    def fitting(self, variables: Variables, row: int, case: int, column: str) -> str:
        if column != self.year or len(variables[column].reading.fields) > 1:
            return ""
        (dated,) = set(self.columns) - {column}
        return variables[dated].value(row)[: len(variables[column].value(row))]


def order_candidates(sample: Variables) -> Iterator[tuple[str, ...]]:
    """The pairs of columns that keep an order in the sample's first records, and lose it if one is shifted by a row."""
    for scale, gain in _GAIN.items():
        names = [name for name, variable in sample.items() if variable.reading.scale == scale]
        if len(names) < 2:
            continue
        broken, shifted = _exceptions([sample[name] for name in names])
        is_candidate = 2 * broken < shifted
        np.fill_diagonal(is_candidate, False)
        if is_candidate.sum() > MOST_TRIED:
            is_candidate &= _tightest(np.where(is_candidate, shifted - gain * broken, 0))
        yield from ((names[first], names[second]) for first, second in np.argwhere(is_candidate))


def _exceptions(columns: list[Variable]) -> tuple[np.ndarray, np.ndarray]:
    """For each two columns, how often the second is below the first, and how often if the first is shifted by a row."""
    first_rows = slice(max(500, _COMPARISONS // len(columns) ** 2))
    highs = np.stack([column.take(first_rows).high for column in columns])
    broken, shifted = np.empty((2, len(columns), len(columns)), int)
    for place, column in enumerate(columns):
        low = column.take(first_rows).low
        rows = np.flatnonzero(~np.isnan(low))[:MOST_ROWS]
        others = highs.take(rows, axis=1)
        for counts, limits in ((broken, low[rows]), (shifted, np.roll(low[rows], 1))):
            counts[place] = np.bitwise_count(np.packbits(others < limits, axis=1)).sum(axis=1)
    return broken, shifted


def _tightest(strengths: np.ndarray) -> np.ndarray:
    """Mark the few columns closest before and after each. Its order with the others follows from those."""
    count = max(2, MOST_TRIED // len(strengths))
    is_kept = np.zeros(strengths.shape, bool)
    for place in range(len(strengths)):
        is_kept[place, strongest(strengths[place], count)] = True
        is_kept[strongest(strengths[:, place], count), place] = True
    return is_kept


def learn_order(variables: Variables, columns: tuple[str, ...]) -> Order | None:
    first, second = variables[columns[0]].low, variables[columns[1]].high
    is_filled = ~np.isnan(first + second)
    first, second = first[is_filled], second[is_filled]
    records, exceptions = len(first), int(np.count_nonzero(second < first))
    if not records or exceptions > MOST_EXCEPTIONS * records:
        return None
    scale = variables[columns[0]].reading.scale
    chance = np.searchsorted(np.sort(second), np.sort(first)).mean() / records
    if evidence(exceptions, records, chance, _GAIN[scale]) < evidence_needed(len(variables) ** 2):
        return None
    if runs_across_zero(second - first) or (scale == "number" and not is_floor(second - first)):
        return None
    earlier, later = (variables[name].take(np.flatnonzero(is_filled)) for name in columns)
    if _slips_past_new_year(earlier, later):
        return None
    return Order(columns=columns, records=records, exceptions=exceptions, scale=scale, year=_year_of(earlier, later))


def _slips_past_new_year(earlier: Variable, later: Variable) -> bool:
    """Whether the exceptions lie just outside a partial date, as a visit in December before a diagnosis in January.

    A wrong year would put them anywhere within it.
    """
    depths = earlier.low - later.high
    widths = np.maximum(earlier.high - earlier.low, later.high - later.low)[depths > 0]
    return len(widths) >= _MANY_EXCEPTIONS and bool(np.mean(depths[depths > 0] < widths / 4) > 1 / 2)


def _year_of(one: Variable, other: Variable) -> str:
    """The name of the partial date, if the other is exact and nearly always within it."""
    is_within = (one.low <= other.high) & (other.low <= one.high)
    if one.is_exact == other.is_exact or is_within.mean() < 1 - MOST_EXCEPTIONS:
        return ""
    return (other if one.is_exact else one).reading.name


def runs_across_zero(numbers: np.ndarray) -> bool:
    """Whether many numbers lie just below 0, and about as many just above. Then 0 is no limit, and they are no slips.

    A report often arrives before the last contact, and sometimes soon after it.
    """
    depths = -numbers[numbers < 0]
    if len(depths) < max(_MANY_EXCEPTIONS, _MANY_SHARE * len(numbers)):
        return False
    near = np.median(depths)
    below, above = np.count_nonzero(depths <= near), np.count_nonzero((numbers >= 0) & (numbers <= near))
    return bool(below / _STEP < above < _STEP * below)


def is_floor(numbers: np.ndarray) -> bool:
    """Whether numbers crowd against 0 from above, as against a limit. A tail that merely thins out there does not."""
    tenth, further = np.quantile(numbers, [0.1, 0.3])
    return bool(tenth <= further - tenth)

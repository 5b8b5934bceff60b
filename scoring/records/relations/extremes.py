"""A number or a date lies far outside its column."""

import numpy as np

from scoring.messages import Message, translatable
from scoring.records.relations.chance import log_odds
from scoring.records.relations.order import is_floor
from scoring.records.relations.relation import Check, Relation
from scoring.records.relations.variables import Variables

FEWEST_RECORDS = 50
DECADES = 4
"""A tail is followed for this many further tenfold thinnings, each as long as the last that the records show."""
MOST_NEGATIVE = 0.005
"""A column with no greater share of negative numbers, and many near 0, has none by right."""
MOST_IN_FUTURE = 0.01
"""A column with no greater share of dates in the future is one of past events."""
GAP = 4
"""Amounts end where the next is this many times as great, unless their tail is so long that such gaps are usual."""
_MOST_FOR_DISTANCE = 2

_HOLDS = translatable(
    "%(column)s is from %(least)s to %(most)s in %(holding)s of the %(records)s records that state it."
)


class Range(Relation, frozen=True, kw_only=True):
    """The fences are numbers, or days since 1970. `least` and `most` are the outermost values within them."""

    fences: tuple[float, float]
    middle: float
    least: str
    most: str

    def describe(self) -> Message:
        counts = {"holding": self.holding, "records": self.records}
        return Message(_HOLDS, column=self.columns[0], least=self.least, most=self.most, **counts)

    def check(self, variables: Variables) -> Check:
        variable = variables[self.columns[0]]
        beyond = np.maximum(self.fences[0] - variable.high, variable.low - self.fences[1])
        reach = np.where(variable.low > self.middle, self.fences[1] - self.middle, self.middle - self.fences[0])
        distance = np.minimum(np.maximum(beyond, 0) / np.maximum(reach, 1e-9), _MOST_FOR_DISTANCE)
        odds = log_odds(self.records, self.exceptions)
        # A fence is a guess, so it counts half. The floor at 0 is none.
        firmness = np.where((self.fences[0] == 0) & (variable.high < 0), odds, odds / 2 + distance)
        return Check.uniform(firmness, ~np.isnan(beyond), beyond > 0)

    def reason(self, variables: Variables, row: int, case: int) -> Message:
        variable = variables[self.columns[0]]
        return Message(
            "%(column)s is “%(value)s”, but it is from %(least)s to %(most)s in %(holding)s of the %(records)s records "
            "that state it.",
            **self.describe().values | {"column": variable.reading.fields, "value": variable.value(row)},
        )


def learn_range(variables: Variables, name: str, latest_day: str) -> Range | None:
    """The range of a column. One of past events ends on the `latest_day`."""
    variable = variables[name]
    (low, high), counts = variable.bounds[:, :-1], variable.counts
    rising = np.argsort(low, kind="stable")[: np.count_nonzero(~np.isnan(low))]
    numbers = np.repeat(low[rising], counts[rising])
    is_number = variable.reading.scale == "number"
    # The zeros of a count say nothing of its tail.
    spread = numbers[numbers != 0] if is_number else numbers
    if len(spread) < FEWEST_RECORDS:
        return None
    step = float(np.median(np.diff(low[rising]))) if len(rising) > 1 else 0
    lower, upper = -_fence(-spread, step, is_number), _fence(spread, step, is_number)
    if is_number:
        lower = min(lower, 0) if (numbers == 0).sum() > MOST_NEGATIVE * len(numbers) else lower
        upper = max(upper, 0) if (numbers == 0).sum() > MOST_NEGATIVE * len(numbers) else upper
        if np.mean(numbers < 0) <= MOST_NEGATIVE and (is_floor(numbers) or numbers[0] >= 0):
            lower = max(lower, 0)
    elif np.mean(numbers > (latest := np.datetime64(latest_day, "D").astype(int))) <= MOST_IN_FUTURE:
        upper = min(upper, latest)
    within = rising[(high[rising] >= lower) & (low[rising] <= upper)]
    return Range(
        columns=(name,),
        records=len(numbers),
        exceptions=len(numbers) - int(counts[within].sum()),
        fences=(float(lower), float(upper)),
        middle=float(np.median(numbers)),
        least=variable.values[within[0]],
        most=variable.values[within[-1]],
    )


def _fence(numbers: np.ndarray, step: float, may_be_skewed: bool) -> float:
    """The upper fence. The tail of amounts may thin out with their logarithm, and then reaches further."""
    tail = min(max(0.01, 5 / len(numbers)), 0.05)
    inner, outer = np.quantile(numbers, [1 - 10 * tail, 1 - tail])
    fence = outer + DECADES * max(outer - inner, step)
    if not (may_be_skewed and inner > 0):
        return fence
    tail_numbers = np.unique(np.append(outer, numbers[numbers > outer]))
    reaches = tail_numbers[:-1] * max(GAP, (outer / inner) ** 1.5)
    return reaches[reaches < tail_numbers[1:]].min(initial=max(fence, outer * (outer / inner) ** DECADES))

"""Finds records that are too alike to be unrelated, after Fellegi and Sunter (1969).

    weight = the sum of -log u over the values that agree - a cost for each that differs
    odds of a duplicate = duplicates expected in the table · exp(weight) / the number of its pairs

So the larger and the narrower a table is, the more two records may share by chance.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from scoring.records.pairs import rarity
from scoring.records.pairs.blocking import blocking_keys, neighbours
from scoring.records.pairs.comparison import Field, row_hashes
from scoring.records.pairs.sums import terms_of_sums

LEAST_ODDS = 10
SURE_ODDS = 150
"""Pairs that reach these odds tell how many duplicates the table has."""
LEAST_WEIGHT = 11.0
"""A table of a few dozen rows is too small to show how its columns depend on each other."""

SLIP = 3.5
"""What a difference costs: about one value in thirty differs between two registrations of a tumour."""
CHANGE = 1.0
"""The cost where one value is missing or vaguer, the column may change, or the difference follows from another."""
FOLLOWS = 0.5
"""A column follows from its parents if they leave less than this share of its entropy."""
COLUMNS_FOR_A_SLIP = 15
"""Two slips are allowed, and one more for each so many columns. With more, it is rather a person's other tumour."""

Filter = Callable[[np.ndarray], np.ndarray]
"""Says of each pair whether it may be one tumour."""


def linked_pairs(fields: list[Field], size: int, may_be_one: Filter) -> np.ndarray:
    """The rows of the likely duplicates as two columns, the likeliest first."""
    if size < 2 or not fields:
        return np.empty((0, 2), np.int64)
    model = _Model(fields, size)
    chance = np.log(size * (size - 1) / 2)
    # Even if every record had a duplicate, a pair would need this weight.
    pairs = model.candidates(max(chance + np.log(LEAST_ODDS / size), LEAST_WEIGHT))
    pairs = pairs[may_be_one(pairs)]
    weights = model.weights(pairs)
    expected = _expected_duplicates(weights - chance, any(field.column.holds_dates for field in fields))
    linked = np.flatnonzero(weights >= max(chance + np.log(LEAST_ODDS / min(expected, size)), LEAST_WEIGHT))
    return pairs[linked[np.argsort(-weights[linked], kind="stable")]]


def _expected_duplicates(log_odds: np.ndarray, has_dates: bool) -> int:
    """Takes the odds if one is expected. The sure pairs raise the number, which makes further ones sure.

    Without dates only the first count. Clinical values depend on each other in more ways than the weights allow for.
    """
    expected = 1
    while True:
        sure = 1 + int(np.sum(log_odds >= np.log(SURE_ODDS / expected)))
        if sure == expected or not has_dates:
            return sure
        expected = sure


class _Model:
    def __init__(self, fields: list[Field], size: int) -> None:
        self.fields = fields
        self.size = size
        self.hashes = row_hashes(fields, size)
        self.features = [part for field in fields for part in field.parts]
        self.field_of = [number for number, field in enumerate(fields) for _ in field.parts]
        sample = rarity.sample(self.hashes)
        self.dependences = rarity.dependences(self.features, sample)
        self.terms = _terms_of_sums(fields, sample)
        counts = [field.column.role != "derived" and number not in self.terms for number, field in enumerate(fields)]
        self.surprises = [
            rarity.surprise(self.features, feature, dependence) * counts[number]
            for feature, (number, dependence) in enumerate(zip(self.field_of, self.dependences, strict=True))
        ]

    def candidates(self, least_weight: float) -> np.ndarray:
        """The pairs that share a blocking key and have few slips, among the records that could reach this weight."""
        rows = np.flatnonzero(sum(self.surprises) >= least_weight)
        information = np.bincount(self.field_of, [surprise.mean() for surprise in self.surprises]).tolist()
        telling = [number for number, nats in enumerate(information) if nats > rarity.LEAST_GAIN]
        telling.sort(key=lambda n: (bool(self.causes[n]), self.fields[n].may_change, -round(information[n], 3)))
        found = [np.empty((0, 2), np.int64)]
        for key in blocking_keys(information, telling, self.size):
            keys = row_hashes([self.fields[number] for number in key], self.size)
            found.append(self._with_few_slips(neighbours(keys[rows], rows, self.hashes[rows])))
        return np.unique(np.concatenate(found), axis=0)

    def weights(self, pairs: np.ndarray) -> np.ndarray:
        first, second = pairs.T
        weights = np.zeros(len(pairs))
        agreements = (agrees for field in self.fields for agrees in field.agreement(pairs))
        for agrees, surprise in zip(agreements, self.surprises, strict=True):
            weights += np.minimum(surprise[first], surprise[second]) * agrees
        for number, field in enumerate(self.fields):
            weights -= np.where(
                self._slipped(number, pairs), SLIP, CHANGE * (field.codes[first] != field.codes[second])
            )
        return weights

    @cached_property
    def causes(self) -> list[set[int]]:
        """For each field, the others that it follows from."""
        causes: list[set[int]] = [set(self.terms.get(number, ())) for number in range(len(self.fields))]
        for number, dependence in zip(self.field_of, self.dependences, strict=True):
            if dependence.entropy < FOLLOWS * dependence.entropy_alone:
                causes[number] |= {self.field_of[parent] for parent in dependence.parents} - {number}
        return causes

    def _with_few_slips(self, pairs: np.ndarray) -> np.ndarray:
        slips = np.zeros(len(pairs), np.int8)
        for number in range(len(self.fields)):
            slips += self._slipped(number, pairs)
            few = slips <= 2 + len(self.fields) // COLUMNS_FOR_A_SLIP
            pairs, slips = pairs[few], slips[few]
        return pairs

    def _slipped(self, number: int, pairs: np.ndarray) -> np.ndarray:
        field = self.fields[number]
        slipped = np.zeros(len(pairs), bool)
        if field.may_change:
            return slipped
        for part in field.parts:
            one, other = part[pairs].T
            slipped |= (one != other) & (one != 0) & (other != 0)
        for cause in self.causes[number]:
            slipped &= np.equal(*self.fields[cause].codes[pairs].T)
        return slipped


def _terms_of_sums(fields: list[Field], rows: np.ndarray) -> dict[int, set[int]]:
    """Dates are taken as terms first, then the columns that vary least, so that the terms tell no more than all do."""
    columns = [field.column for field in fields]
    order = sorted(range(len(fields)), key=lambda n: (columns[n].role == "derived", not columns[n].holds_dates, -n))
    return terms_of_sums({number: fields[number].numbers[fields[number].codes[rows]] for number in order})

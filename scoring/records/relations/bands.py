"""A number decides a class: the age its age group, or the size a T category."""

from collections.abc import Iterator

import numpy as np
from msgspec import Struct

from scoring.messages import Message
from scoring.records.relations.chance import evidence, evidence_needed, log_odds
from scoring.records.relations.dependence import is_typical
from scoring.records.relations.relation import CULPRIT, PARTNER, Check, Relation
from scoring.records.relations.variables import MISSING, Variables

MOST_CLASSES = 60


class Cut(Struct, frozen=True):
    """The nearest numbers on either side of a border between classes, as they are written."""

    below: str
    above: str


class Band(Struct, frozen=True):
    """The numbers that go with one class lie between two cuts. The first and the last band are open."""

    value: str
    start: Cut | None
    end: Cut | None
    records: int
    exceptions: int
    only: str = ""
    """The band's number, if the table has only one in it."""

    def limits(self) -> tuple[float, float]:
        """The nearest numbers that belong to other bands."""
        return float(self.start.below) if self.start else -np.inf, float(self.end.above) if self.end else np.inf

    def describe(self) -> Message:
        if self.only:
            return Message("%(value)s", value=self.only)
        if self.start and self.end:
            return Message("from %(least)s to %(most)s", least=self.start.above, most=self.end.below)
        if self.start:
            return Message("at least %(least)s", least=self.start.above)
        return Message("at most %(most)s", most=self.end.below if self.end else "")


class Bands(Relation, frozen=True, kw_only=True):
    """The columns are the number and the class. Several classes may share a band, as N1 and N1a do."""

    vouches = 0.5

    bands: tuple[Band, ...]

    @property
    def suspects(self) -> dict[str, float]:
        return {self.columns[1]: CULPRIT, self.columns[0]: PARTNER}

    def describe(self) -> Message:
        largest = max(self.bands, key=lambda band: band.records)
        return Message(
            "%(column)s fits the number in %(number)s in %(holding)s of %(records)s records. With “%(value)s”, the "
            "number is %(band)s.",
            number=self.columns[0],
            column=self.columns[1],
            holding=self.holding,
            records=self.records,
            value=largest.value,
            band=largest.describe(),
        )

    def check(self, variables: Variables) -> Check:
        numbers = variables[self.columns[0]].low
        case = variables[self.columns[1]].positions_in(band.value for band in self.bands)
        case[np.isnan(numbers)] = MISSING
        records, exceptions, below, above = np.array([(b.records, b.exceptions, *b.limits()) for b in self.bands]).T
        firmness = log_odds(records + self.records / (self.exceptions + 1), exceptions)
        is_broken = (case != MISSING) & ((numbers <= below[case]) | (numbers >= above[case]))
        return Check(np.append(firmness, 0)[case], is_broken, case)

    def reason(self, variables: Variables, row: int, case: int) -> Message:
        band = self.bands[case]
        return Message(
            "%(number)s is %(amount)s, but where %(column)s is “%(value)s”, %(number)s is %(band)s in %(holding)s of "
            "the %(records)s records that state it.",
            number=self.columns[0],
            amount=variables[self.columns[0]].value(row),
            column=self.columns[1],
            value=band.value,
            band=band.describe(),
            holding=band.records - band.exceptions,
            records=band.records,
        )

    def fitting(self, variables: Variables, row: int, case: int, column: str) -> str:
        number = float(variables[self.columns[0]].value(row))
        classes = [band.value for band in self.bands if band.limits()[0] < number < band.limits()[1]]
        return classes[0] if column == self.columns[1] and len(classes) == 1 else ""


def learn_bands(variables: Variables, columns: tuple[str, ...]) -> Bands | None:
    number, category = (variables[name] for name in columns)
    rows = np.flatnonzero(~np.isnan(number.low) & (category.codes != MISSING))
    if len(category.values) > MOST_CLASSES or not len(rows):
        return None
    _, examples, places = np.unique(number.low[rows], return_index=True, return_inverse=True)
    shape = len(category.values), len(examples)
    cells = np.ravel_multi_index((category.codes[rows], places), shape)
    counts = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
    needed = evidence_needed(len(variables) ** 2 * shape[1])
    spans = sorted(_spans(counts, np.flatnonzero(counts.any(axis=1)), 0, shape[1], needed))
    if spans[0][1:] == (0, shape[1]):
        return None

    def written(place: int) -> str:
        return number.value(rows[examples[place]])

    def cut(place: int) -> Cut | None:
        return Cut(written(place - 1), written(place)) if 0 < place < shape[1] else None

    def band(code: int, start: int, end: int, records: int, exceptions: int) -> Band:
        only = written(start) if end - start == 1 else ""
        return Band(category.values[code], cut(start), cut(end), records, exceptions, only)

    records = counts.sum(axis=1)[[code for code, _, _ in spans]]
    exceptions = records - [counts[code, start:end].sum() for code, start, end in spans]
    holds = np.flatnonzero(is_typical(records, exceptions, exceptions.sum() / records.sum()))
    bands = tuple(band(*spans[place], int(records[place]), int(exceptions[place])) for place in holds)
    if not bands:
        return None
    return Bands(
        columns=columns, records=int(records[holds].sum()), exceptions=int(exceptions[holds].sum()), bands=bands
    )


def _spans(
    counts: np.ndarray, classes: np.ndarray, start: int, end: int, needed: float
) -> Iterator[tuple[int, int, int]]:
    """Each class with the places of its numbers, found by cutting where hardly any class lies on both sides."""
    cumulated = counts[classes, start:end].cumsum(axis=1)
    left, right = cumulated[:, :-1], cumulated[:, -1:] - cumulated[:, :-1]
    if total := cumulated[:, -1].sum() if left.size else 0:
        by_chance = np.minimum(left.sum(axis=0), right.sum(axis=0)) / total
        found = evidence(np.minimum(left, right).sum(axis=0), total, by_chance)
        # Each class is free to take either side, which doubles the candidates.
        if found[best := int(found.argmax())] >= needed + len(classes) * np.log(2):
            is_left = left[:, best] > right[:, best]
            yield from _spans(counts, classes[is_left], start, start + best + 1, needed)
            yield from _spans(counts, classes[~is_left], start + best + 1, end, needed)
            return
    yield from ((code, start, end) for code in classes.tolist())

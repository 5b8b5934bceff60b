"""One or two columns determine another, wholly or for some of their values."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from msgspec import Struct

from scoring.messages import Message
from scoring.records.quoting import together
from scoring.records.relations.chance import evidence, evidence_needed, log_odds
from scoring.records.relations.relation import CULPRIT, PARTNER, Check, Relation
from scoring.records.relations.variables import MISSING, Variable, Variables

FEWEST_ALONE = 50
"""A value that determines another on its own, and not as part of a whole dependence, has so many records."""
LEAK = 0.01
"""Such a value has at most one exception and this share of its records."""
RECURRING = 5
SECOND_VALUES = 0.03
"""Slips scatter. If this share of the records has exceptions that recur, they are right values for another reason."""
ALIKE = 0.6
"""Two texts are alike from this ratio of `difflib`, as its own `get_close_matches` has it."""
_SAYS_NOTHING = re.compile(r"9+|\w{0,2}x|unk\w*|unbek\w*|other\b.*|not .*", re.IGNORECASE)


class Case(Struct, frozen=True):
    """The records that have the `given` values have the `usual` one, but for the exceptions."""

    given: tuple[str, ...]
    usual: str
    records: int
    exceptions: int


class Dependence(Relation, frozen=True, kw_only=True):
    """The last of the columns is determined by the others.

    A slip breaks a dependence that holds for nearly all values, and gives any value. What is rare but right, such as a
    man with breast cancer, breaks one that holds for a few values only, or is a value that is rare everywhere. So, for
    a case with n records and k exceptions, and a record whose value has the share p of the column:

        firmness = reach² · log((n − k + pooled) / k) + (1 − reach²) · log⁺(n · p / k) / 2

    It is halved for a value that occurs in no other case and is unlike the usual one. That is neither a wrong pick from
    a list nor a misspelling, but most often a rare variety.
    """

    vouches = 1

    cases: tuple[Case, ...]
    is_whole: bool
    reach: float
    """The share of the records that fall under a case."""
    pooled: float
    """The records for each exception over all cases of a whole dependence. A small case borrows that firmness."""
    shares: dict[str, float]
    """The share of each determined value that is usual somewhere, or occurs with several given values."""

    @property
    def suspects(self) -> dict[str, float]:
        *givens, target = self.columns
        return {target: CULPRIT} | dict.fromkeys(givens, PARTNER ** len(givens))

    def describe(self) -> Message:
        counts = {"column": self.columns[-1], "holding": self.holding, "records": self.records}
        if self.is_whole and self.reach >= 1 - LEAK:
            return Message(
                "%(column)s follows from %(given)s in %(holding)s of %(records)s records.",
                given=self.columns[:-1],
                **counts,
            )
        return Message(
            "%(column)s follows from some values of %(given)s, in %(holding)s of the %(records)s records that have "
            "them. Where %(condition)s, %(column)s is “%(usual)s”.",
            given=self.columns[:-1],
            condition=self._condition(largest := max(self.cases, key=lambda case: case.records)),
            usual=largest.usual,
            **counts,
        )

    def check(self, variables: Variables) -> Check:
        *givens, target = (variables[name] for name in self.columns)
        case = np.where(target.codes == MISSING, MISSING, self._cases_of(givens))
        positions = {value: position for position, value in enumerate(target.values)}
        usual = np.array([positions.get(each.usual, MISSING) for each in self.cases])
        is_broken = (case != MISSING) & (usual[case] != target.codes)
        shares = np.array([*(self.shares.get(value, 0) for value in target.values), 0])[target.codes]
        firmness = self.firmness(case, np.where(is_broken, shares, 0))
        for row in np.flatnonzero(is_broken & (shares == 0)).tolist():
            if SequenceMatcher(None, target.value(row), self.cases[case[row]].usual, False).quick_ratio() < ALIKE:
                firmness[row] /= 2
        return Check(firmness, is_broken, case)

    def firmness(self, case: np.ndarray, shares: np.ndarray | float) -> np.ndarray:
        """The firmness against records of these cases, if their values have these shares of the column."""
        records, exceptions = np.array([(each.records, each.exceptions) for each in self.cases]).T
        weight = self.reach**2
        of_case = np.append(log_odds(records + self.pooled, exceptions), 0)[case]
        lift = np.append(records / np.maximum(exceptions, 1), 0)[case] * shares
        return weight * of_case + (1 - weight) * np.log(np.maximum(lift, 1)) / 2

    def may_be_local(self, variable: Variable) -> np.ndarray:
        return (variable.codes != MISSING) & (variable.positions_in({case.usual for case in self.cases}) == MISSING)

    def reason(self, variables: Variables, row: int, case: int) -> Message:
        found = self.cases[case]
        return Message(
            "%(column)s is “%(value)s”, but where %(condition)s, %(column)s is “%(usual)s” in %(holding)s of the "
            "%(records)s records that state it.",
            column=self.columns[-1],
            value=variables[self.columns[-1]].value(row),
            condition=self._condition(found),
            usual=found.usual,
            holding=found.records - found.exceptions,
            records=found.records,
        )

    def fitting(self, variables: Variables, row: int, case: int, column: str) -> str:
        return self.cases[case].usual if column == self.columns[-1] else ""

    def _cases_of(self, givens: list[Variable]) -> np.ndarray:
        if len(givens) == 1:
            return givens[0].positions_in(case.given[0] for case in self.cases)
        of_cases, of_records = np.zeros(len(self.cases), np.int64), np.zeros(len(givens[0].codes), np.int64)
        for place, given in enumerate(givens):
            positions, known = pd.factorize(np.array([case.given[place] for case in self.cases], object))
            of_cases = of_cases * (len(known) + 1) + positions + 1
            of_records = of_records * (len(known) + 1) + given.positions_in(known) + 1
        return pd.Index(of_cases).get_indexer(pd.Index(of_records))

    def _condition(self, case: Case) -> Message:
        pairs = zip(self.columns, case.given, strict=False)
        return together([Message("%(column)s is “%(value)s”", column=column, value=value) for column, value in pairs])


class Tally(NamedTuple):
    """The records of each group, in the order of the groups' keys, and their commonest value."""

    keys: np.ndarray
    records: np.ndarray
    usual: np.ndarray
    exceptions: np.ndarray
    cells: np.ndarray
    """The keys of the combinations of group and value that occur, which `counts` counts."""
    counts: np.ndarray
    levels: int

    @classmethod
    def of(cls, groups: np.ndarray, values: np.ndarray, levels: int) -> Self:
        cells, counts = _counted(groups * levels + values)
        starts = np.flatnonzero(np.diff(cells // levels, prepend=-1))
        records = np.add.reduceat(counts, starts)
        commonest, usual = np.divmod(np.maximum.reduceat(counts * levels + cells % levels, starts), levels)
        return cls(cells[starts] // levels, records, usual, records - commonest, cells, counts, levels)

    def recurring(self) -> int:
        """The exceptions that have the same group and value as several others."""
        is_usual = np.isin(self.cells, self.keys * self.levels + self.usual)
        return int(self.counts[~is_usual & (self.counts >= RECURRING)].sum())

    def exception_rates(self, groups: np.ndarray, usual: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """In each of these groups, the share of records without the `usual` value, and without its own commonest."""
        places = np.searchsorted(self.keys, groups)
        holding = self.counts[np.searchsorted(self.cells, groups * self.levels + usual)]
        return 1 - holding / self.records[places], self.exceptions[places] / self.records[places]


def _counted(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The different keys in rising order, and their counts. A table is faster than sorting, if it is small."""
    if keys.max() > len(keys):
        return np.unique(keys, return_counts=True)
    counts = np.bincount(keys)
    return np.flatnonzero(counts), counts[counts > 0]


def is_typical(records: np.ndarray, exceptions: np.ndarray, rate: float) -> np.ndarray:
    """Whether each case keeps to a relation about as well as all cases do, at this `rate` of exceptions."""
    return (exceptions <= 1 + max(2 * LEAK, 3 * rate) * records) & (records >= np.maximum(3 * exceptions, 2))


def _are_both_measured(given: Variable, target: Variable) -> bool:
    """A number may decide a coarser one. Two equally fine ones that mostly agree have at most an order."""
    return given.reading.scale == target.reading.scale == "number" and 2 * len(target.values) > len(given.values)


def learn_dependence(variables: Variables, columns: tuple[str, ...]) -> Dependence | None:
    *givens, target = involved = [variables[name] for name in columns]
    is_filled = np.logical_and.reduce([each.codes != MISSING for each in involved])
    if not is_filled.any() or any(_are_both_measured(given, target) for given in givens):
        return None
    values, levels = target.codes[is_filled], len(target.values)
    parts = [given.codes[is_filled].astype(np.int64) for given in givens]
    shape = [len(given.values) for given in givens]
    tally = Tally.of(np.ravel_multi_index(parts, shape), values, levels)
    trials = tally.records - 1
    rate = tally.exceptions.sum() / max(trials.sum(), 1)

    # A value that determines on its own is a habit of one hospital, or a coincidence among numbers.
    may_be_partial = not any(each.reading.is_context for each in involved)
    may_be_partial &= all(given.reading.scale == "code" for given in givens)
    holds_alone = may_be_partial & (tally.records >= FEWEST_ALONE) & (tally.exceptions <= 1 + LEAK * tally.records)
    may_be_whole = rate <= 0.1 and trials.sum() >= len(values) / 2 and tally.recurring() <= SECOND_VALUES * len(values)
    if not (may_be_whole or holds_alone.any()):
        return None

    # Two columns must do better than each alone, and one column better than none.
    given_codes = np.unravel_index(tally.keys, shape)
    simpler = zip(parts, given_codes, strict=True) if len(givens) > 1 else [(parts[0] * 0, tally.keys * 0)]
    rates = [Tally.of(part, values, levels).exception_rates(groups, tally.usual) for part, groups in simpler]
    chance_of_each, chance_of_best = np.array(rates).transpose(1, 0, 2)
    chance = (chance_of_best @ trials).min() / max(trials.sum(), 1)
    candidates = len(variables) ** len(columns) * levels
    is_whole = may_be_whole and evidence(tally.exceptions.sum(), trials.sum(), chance) >= evidence_needed(candidates)
    if is_whole:
        holds = is_typical(tally.records, tally.exceptions, rate)
    else:
        found = evidence(tally.exceptions, tally.records, chance_of_each.min(axis=0))
        holds = holds_alone & (found >= evidence_needed(candidates * len(tally.keys)))
    if not holds.any():
        return None

    records, exceptions = tally.records[holds], tally.exceptions[holds]
    given_values = (
        [each.values[code] for code in codes[holds]] for each, codes in zip(givens, given_codes, strict=True)
    )
    usual = (target.values[code] for code in tally.usual[holds])
    counts = np.bincount(values, minlength=levels)
    widespread = np.union1d(np.flatnonzero(np.bincount(tally.cells % levels) > 1), tally.usual[holds])
    # “Unknown” where one value is the rule is a gap, and no contradiction.
    telling = [code for code in widespread if is_whole or not _SAYS_NOTHING.fullmatch(target.values[code])]
    return Dependence(
        columns=columns,
        records=int(records.sum()),
        exceptions=int(exceptions.sum()),
        cases=tuple(map(Case, zip(*given_values, strict=True), usual, records.tolist(), exceptions.tolist())),
        is_whole=bool(is_whole),
        reach=float(trials[holds].sum() / (trials.sum() if is_whole else len(values))),
        pooled=float(trials.sum() / (tally.exceptions.sum() + 1)) if is_whole else 0.0,
        shares={target.values[code]: float(counts[code] / len(values)) for code in telling},
    )

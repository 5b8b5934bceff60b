"""Values in a stray unit, or in none, which are judged against the main unit of their code."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from scoring.messages import Message
from scoring.observations.checks import Finding
from scoring.observations.measures import FEWEST_VALUES, Measure, numbers_in, text_at, words_at
from scoring.observations.units import Conversion, are_different, conversion
from scoring.values.numbers import rounded

_MINORITY = 0.1
"""Below this share of the main unit's values, a unit that is missing or can be converted gets no model of its own."""
_MISLABELLED = 1.2
_RARE_UNIT = 0.6
"""The level of a value that is fine in a rare unit: high in the ranking, but no flag."""

Rows = Mapping[Measure, np.ndarray]


class MainUnit(NamedTuple):
    measure: Measure
    written: str
    usual: tuple[float, float]
    """The range that holds 98% of its values."""


class Stray(NamedTuple):
    rows: np.ndarray
    written: str
    main: MainUnit
    conversion: Conversion | None
    is_rare: bool

    @property
    def is_converted(self) -> bool:
        return bool(self.conversion and not self.conversion.changes_nothing)

    def converted(self, values: np.ndarray) -> np.ndarray:
        factor, shift = self.conversion or Conversion()
        distinct, positions = np.unique(values[self.rows], return_inverse=True)
        converted = [rounded(value * factor + shift) for value in distinct.tolist()] if self.is_converted else distinct
        return np.asarray(converted, float)[positions]

    def remark(self) -> Message | None:
        """How its values are judged, unless that goes without saying."""
        main = self.main.written
        if not self.written:
            return Message("The unit is missing, so the value is read in %(main)s.", main=main)
        if self.is_converted:
            return Message(
                "%(unit)s is a rare unit for this code, so the value is converted to %(main)s.",
                unit=self.written,
                main=main,
            )
        if self.conversion or not main:
            return None
        return Message(
            "%(unit)s is a rare unit for this code, so the value is read as if it were in %(main)s.",
            unit=self.written,
            main=main,
        )

    def findings(self, values: np.ndarray) -> Iterator[Finding]:
        """A number that suits the main unit and not its own has most likely been given the wrong one."""
        if not are_different(self.written, self.main.written):
            return
        low, high = self.main.usual
        written, converted = values[self.rows], self.converted(values)
        is_mislabelled = (written >= low) & (written <= high)
        if self.conversion:
            is_mislabelled &= (converted < low - abs(low) / 2) | (converted > high + abs(high) / 2)
        wrong_unit = Message(
            "The number is usual in %(main)s, so the unit %(unit)s may be wrong.",
            main=self.main.written,
            unit=self.written,
        )
        cause = f"{self.main.measure} in {self.written}"
        yield Finding(self.rows[is_mislabelled], _MISLABELLED, "unit", wrong_unit, cause, replaces=True)
        if self.is_rare:
            yield Finding(self.rows[~is_mislabelled], _RARE_UNIT)


@dataclass(frozen=True)
class MainUnits:
    by_code: dict[str, MainUnit]
    modelled: frozenset[Measure]
    """The measures that have a model of their own."""
    frequent: frozenset[Measure]

    @classmethod
    def of(cls, data: pd.DataFrame, measures: Rows) -> Self:
        values = numbers_in(data, "value")
        frequent = [measure for measure, rows in measures.items() if len(rows) >= FEWEST_VALUES]
        by_code, modelled = {}, set()
        for measure in sorted(frequent, key=lambda measure: (-len(measures[measure]), not measure[1], measure)):
            (code, unit), rows = measure, measures[measure]
            if code not in by_code:
                low, high = np.quantile(values[rows], [0.01, 0.99]).tolist()
                by_code[code] = MainUnit(measure, text_at(data, "unit", rows[0]), (low, high))
            main = by_code[code].measure
            is_minority = len(rows) < _MINORITY * len(measures[main])
            if not (is_minority and (not unit or conversion(unit, main[1], words_at(data, rows[0])))):
                modelled.add(measure)
        return cls(by_code, frozenset(modelled), frozenset(frequent))

    def strays(self, data: pd.DataFrame, measures: Rows) -> dict[Measure, Stray]:
        found = {}
        for measure, rows in measures.items():
            if measure not in self.modelled and (main := self.by_code.get(measure[0])):
                written = text_at(data, "unit", rows[0])
                known = conversion(written, main.written, words_at(data, rows[0]))
                found[measure] = Stray(rows, written, main, known, is_rare=measure not in self.frequent)
        return found

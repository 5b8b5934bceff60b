"""One condition of an own rule: its test, what that takes, and its words."""

import math
import re
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from scoring.messages import InputError, Message, translatable
from scoring.records.rules.date_spans import written_date

Operands = Literal["nothing", "values", "bound", "bounds", "column", "interval", "formula", "table", "limits"]
"""What a test takes. `_OPERAND_CHECKS` spells each out."""

FIELDS_TAKEN: dict[Operands, tuple[str, ...]] = {
    "nothing": (),
    "values": ("values",),
    "bound": ("values", "other"),
    "bounds": ("values",),
    "column": ("other",),
    "interval": ("values", "unit", "other"),
    "formula": ("values", "unit", "other", "further"),
    "table": ("other", "further", "table"),
    "limits": ("other", "table"),
}


class TestKind(NamedTuple):
    label: str
    takes: Operands
    sentence: str = ""
    """Words a whole condition, where the label between its column and its target would not do."""


TEST_KINDS = {
    "is_one_of": TestKind(translatable("is one of"), "values"),
    "is_not_one_of": TestKind(translatable("is present but not one of"), "values"),
    "starts_with": TestKind(translatable("starts with one of"), "values"),
    "is_missing": TestKind(translatable("is missing"), "nothing"),
    "is_present": TestKind(translatable("is present"), "nothing"),
    "less_than": TestKind(translatable("is less than"), "bound"),
    "greater_than": TestKind(translatable("is greater than"), "bound"),
    "differs_from": TestKind(translatable("differs from"), "column"),
    "earlier_by_more_than": TestKind(
        translatable("is earlier by more than"),
        "interval",
        translatable("%(column)s is more than %(interval)s before %(other)s"),
    ),
    "later_by_more_than": TestKind(
        translatable("is later by more than"),
        "interval",
        translatable("%(column)s is more than %(interval)s after %(other)s"),
    ),
    "apart_by_at_most": TestKind(
        translatable("is apart by at most"),
        "interval",
        translatable("%(column)s is at most %(interval)s before or after %(other)s"),
    ),
    "is_outside": TestKind(
        translatable("is outside the range"), "bounds", translatable("%(column)s is outside %(least)s to %(most)s")
    ),
    "is_not_written_like": TestKind(translatable("is present but not written like"), "values"),
    "is_unreadable": TestKind(translatable("is present but no number or date"), "nothing"),
    "differs_from_difference": TestKind(
        translatable("differs from a difference"),
        "formula",
        translatable("%(column)s deviates from %(difference)s by less than %(least)s or more than %(most)s"),
    ),
    "differs_from_time": TestKind(
        translatable("differs from the time between dates"),
        "formula",
        translatable(
            "%(column)s deviates from the %(unit)s from %(further)s to %(other)s by less than %(least)s or more than "
            "%(most)s"
        ),
    ),
    "differs_from_table": TestKind(
        translatable("differs from a table"),
        "table",
        translatable("%(column)s is not what a table lists for %(given)s (lines: %(lines)s)"),
    ),
    "reaches_limit_in_table": TestKind(
        translatable("reaches a limit in a table"),
        "limits",
        translatable("%(column)s reaches a limit that a table lists for %(given)s (lines: %(lines)s)"),
    ),
}
"""A new test needs a line here and a function in `holding.HOLDS`. The form, the API and the file follow from these."""
TESTS = {name: kind.label for name, kind in TEST_KINDS.items()}

UNITS = {
    "days": translatable("days"),
    "weeks": translatable("weeks"),
    "months": translatable("months"),
    "years": translatable("years"),
}
DAYS_IN = {"days": 1, "weeks": 7, "months": 365.25 / 12, "years": 365.25}
TODAY = "today"
"""As a bound, the day on which the records were received."""

MOST_VALUES = 1000
MOST_TABLE_LINES = 10_000


class Condition(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Only `is_missing` holds for a missing value. Codes are compared without regard to case."""

    column: str
    test: str
    """A key of `TESTS`."""
    values: tuple[str, ...] = ()
    other: str = ""
    """The column to compare with."""
    unit: str = ""
    """Of an interval or a difference: a key of `UNITS`."""
    further: str = ""
    """A third column: what is subtracted from the other, or the second that a table is looked up by."""
    table: tuple[tuple[str, ...], ...] = ()

    @property
    def takes(self) -> Operands:
        return TEST_KINDS[self.test].takes

    @property
    def columns(self) -> list[str]:
        return [name for name in (self.column, self.other, self.further) if name]

    def check(self) -> None:
        if self.test not in TESTS:
            raise InputError(
                "The condition on “%(column)s” needs one of these tests: %(tests)s.",
                column=self.column,
                tests=list(TESTS),
            )
        if not self.column:
            raise InputError("A condition has no column. Choose one, or remove the condition.")
        for name in ("unit", "further", "table"):
            if getattr(self, name) and name not in FIELDS_TAKEN[self.takes]:
                raise InputError("The condition on “%(column)s” takes no “%(name)s”.", column=self.column, name=name)
        _OPERAND_CHECKS[self.takes](self)

    def worded(self) -> Message:
        if sentence := TEST_KINDS[self.test].sentence:
            return Message(sentence, column=self.column, **self._places())
        target = Message("the column “%(name)s”", name=self.other) if self.other else list(self.values)
        return Message(
            "%(column)s %(test)s %(target)s", column=self.column, test=Message(TESTS[self.test]), target=target
        )

    def _places(self) -> dict[str, Any]:
        """The values for the test's sentence."""
        if self.table:
            return {"given": self.columns[1:], "lines": len(self.table)}
        unit = Message(UNITS.get(self.unit, ""))
        if self.takes == "interval":
            count = int(self.values[0])
            interval = Message(_ONE[self.unit]) if count == 1 else Message("%(count)s %(unit)s", count=count, unit=unit)
            return {"interval": interval, "other": self.other}
        bounds = dict(zip(("least", "most"), self.values, strict=True))
        if self.test == "differs_from_time":
            return {"unit": unit, "other": self.other, "further": self.further, **bounds}
        if self.test == "differs_from_difference":
            days = f"{self.other} − {self.further}".strip() if self.further else self.other
            in_unit = Message("%(days)s, turned from days into %(unit)s,", days=days, unit=unit)
            return {"difference": days if self.unit == "days" else in_unit, **bounds}
        return bounds


_ONE = {
    "days": translatable("one day"),
    "weeks": translatable("one week"),
    "months": translatable("one month"),
    "years": translatable("one year"),
}


def _check_nothing(condition: Condition) -> None:
    if condition.values or condition.other:
        raise InputError("The condition on “%(column)s” takes no values and no other column.", column=condition.column)


def _check_values(condition: Condition) -> None:
    if not condition.values and not condition.other:
        raise InputError("The condition on “%(column)s” has no value yet.", column=condition.column)
    if condition.other or not 0 < len(condition.values) <= MOST_VALUES or not all(map(str.strip, condition.values)):
        raise InputError(
            "The condition on “%(column)s” needs 1 to %(most)s values, and no other column.",
            column=condition.column,
            most=MOST_VALUES,
        )


def _is_bound(text: str) -> bool:
    return not math.isnan(quantity(text)) or bool(written_date(text, "day-first")) or text.strip().casefold() == TODAY


def _check_bound(condition: Condition) -> None:
    if len(condition.values) + bool(condition.other) != 1 or not all(map(_is_bound, condition.values)):
        raise InputError(
            "The condition on “%(column)s” needs one number, one date such as 2020-12-31, or another column.",
            column=condition.column,
        )


def _check_column(condition: Condition) -> None:
    if condition.values or not condition.other:
        raise InputError("The condition on “%(column)s” needs another column, and no values.", column=condition.column)


def _check_interval(condition: Condition) -> None:
    is_count = len(condition.values) == 1 and re.fullmatch(r"[0-9]{1,6}", condition.values[0])
    if not is_count or condition.unit not in UNITS or condition.other in ("", condition.column):
        raise InputError(
            "The condition on “%(column)s” needs a whole number, its unit, and another column of dates.",
            column=condition.column,
        )


def _position(bound: str, day_order: str) -> float:
    return quantity(day if len(day := written_date(bound, day_order)) == len("2020-12-31") else bound)


def _check_bounds(condition: Condition) -> None:
    bounds = condition.values
    if (
        condition.other
        or len(bounds) != 2
        or not all(map(_is_bound, bounds))
        or all(_position(bounds[0], order) > _position(bounds[1], order) for order in ("day-first", "month-first"))
    ):
        raise InputError(
            "The condition on “%(column)s” needs two numbers or dates, the lower first.", column=condition.column
        )


def _check_formula(condition: Condition) -> None:
    terms, deviations = condition.columns[1:], list(map(quantity, condition.values))
    has_terms = len(terms) == 2 if condition.test == "differs_from_time" else bool(terms)
    if not (has_terms and condition.unit in UNITS and len(deviations) == 2 and deviations[0] <= deviations[1]):
        raise InputError(
            "The condition on “%(column)s” needs the other column, the further one that is subtracted from it, a unit, "
            "and the least and the greatest deviation that is allowed, such as -1, 0.",
            column=condition.column,
        )


def _check_table(condition: Condition) -> None:
    _check_lines(
        condition,
        lambda line: len(line) == len(condition.columns) and all(map(str.strip, line)),
        Message("a value of each other column, and then one of this column"),
    )


def _check_limits(condition: Condition) -> None:
    def is_limit(text: str) -> bool:
        return not text or not math.isnan(quantity(text))

    _check_lines(
        condition,
        lambda line: len(line) == 3 and bool(line[0].strip()) and all(map(is_limit, line[1:])),
        Message("a value of the other column, a number that is too low and one that is too high; either may be empty"),
    )


def _check_lines(condition: Condition, is_right: Callable[[tuple[str, ...]], bool], needs: Message) -> None:
    if condition.values or not condition.other or not 0 < len(condition.table) <= MOST_TABLE_LINES:
        raise InputError(
            "The condition on “%(column)s” needs another column and 1 to %(most)s lines, each with %(needs)s.",
            column=condition.column,
            most=MOST_TABLE_LINES,
            needs=needs,
        )
    for number, line in enumerate(condition.table, 1):
        if not is_right(line):
            raise InputError(
                "Line %(number)s of the table for “%(column)s” needs %(needs)s.",
                number=number,
                column=condition.column,
                needs=needs,
            )


_OPERAND_CHECKS = {
    "nothing": _check_nothing,
    "values": _check_values,
    "bound": _check_bound,
    "column": _check_column,
    "interval": _check_interval,
    "bounds": _check_bounds,
    "formula": _check_formula,
    "table": _check_table,
    "limits": _check_limits,
}


def quantity(text: str) -> float:
    """A number, or NaN. An ISO date becomes its year plus a fraction, so that it compares with dates and with years."""
    if date := re.fullmatch(r"(\d{4})-(0[1-9]|1[0-2])-([0-3]\d)", text.strip()):
        year, month, day = map(int, date.groups())
        return year + ((month - 1) * 31 + day - 1) / 372
    return float(text.replace(",", ".")) if re.fullmatch(r"[-+]?\d+([.,]\d+)?", text.strip()) else math.nan

"""What a rule is."""

import math
import re
from typing import Literal, NamedTuple

from msgspec import Struct

from scoring.messages import InputError, Message, translatable
from scoring.records.rules.date_spans import written_date

Severity = Literal["error", "warning"]
SEVERITIES = {"error": translatable("Error"), "warning": translatable("Warning")}

Operands = Literal["nothing", "values", "bound", "column", "interval"]
"""What a test takes: a list of `values`; a `bound`, which is one value or the other column; the other `column`; or an
`interval`, which is a whole number, its unit and the other column."""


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
}
"""A new test needs a line here and a function in `engine.HOLDS`. The form, the API and the file follow from these."""
TESTS = {name: kind.label for name, kind in TEST_KINDS.items()}

UNITS = {"days": translatable("days"), "years": translatable("years")}

MOST_RULES = 500
MOST_CONDITIONS = 20
MOST_VALUES = 1000
LONGEST_MESSAGE = 300


class Condition(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Only `is_missing` holds for a missing value. Codes are compared without regard to case."""

    column: str
    test: str
    """A key of `TESTS`."""
    values: tuple[str, ...] = ()
    other: str = ""
    """The column to compare with."""
    unit: str = ""
    """Of an interval between dates: a key of `UNITS`."""

    @property
    def takes(self) -> Operands:
        return TEST_KINDS[self.test].takes

    @property
    def columns(self) -> list[str]:
        return [name for name in (self.column, self.other) if name]

    def check(self) -> None:
        if self.test not in TESTS:
            raise InputError(
                "The condition on “%(column)s” needs one of these tests: %(tests)s.",
                column=self.column,
                tests=list(TESTS),
            )
        if not self.column:
            raise InputError("A condition has no column. Choose one, or remove the condition.")
        if self.unit and self.takes != "interval":
            raise InputError("The condition on “%(column)s” takes no unit.", column=self.column)
        _OPERAND_CHECKS[self.takes](self)

    def worded(self) -> Message:
        if sentence := TEST_KINDS[self.test].sentence:
            return Message(sentence, column=self.column, interval=self._interval(), other=self.other)
        target = Message("the column “%(name)s”", name=self.other) if self.other else list(self.values)
        return Message(
            "%(column)s %(test)s %(target)s", column=self.column, test=Message(TESTS[self.test]), target=target
        )

    def _interval(self) -> Message:
        count = int(self.values[0])
        if self.unit == "days":
            return Message("one day") if count == 1 else Message("%(count)s days", count=count)
        return Message("one year") if count == 1 else Message("%(count)s years", count=count)


def _check_nothing(condition: Condition) -> None:
    if condition.values or condition.other:
        raise InputError("The condition on “%(column)s” takes no values and no other column.", column=condition.column)


def _check_values(condition: Condition) -> None:
    if condition.other or not 0 < len(condition.values) <= MOST_VALUES or not all(map(str.strip, condition.values)):
        raise InputError(
            "The condition on “%(column)s” needs 1 to %(most)s values, and no other column.",
            column=condition.column,
            most=MOST_VALUES,
        )


def _check_bound(condition: Condition) -> None:
    def is_readable(bound: str) -> bool:
        return not math.isnan(quantity(bound)) or bool(written_date(bound, "day-first"))

    if len(condition.values) + bool(condition.other) != 1 or not all(map(is_readable, condition.values)):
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
            "The condition on “%(column)s” needs a whole number of days or years, and another column of dates.",
            column=condition.column,
        )


_OPERAND_CHECKS = {
    "nothing": _check_nothing,
    "values": _check_values,
    "bound": _check_bound,
    "column": _check_column,
    "interval": _check_interval,
}


class Rule(Struct, frozen=True, forbid_unknown_fields=True):
    """A record fails the rule when all conditions hold. An error is impossible; a warning is unlikely."""

    key: str
    severity: Severity
    message: str
    conditions: tuple[Condition, ...]
    """The last one is the offence. Those before it say which records the rule is about."""

    @property
    def columns(self) -> list[str]:
        """The offending column first."""
        return list(dict.fromkeys(name for condition in reversed(self.conditions) for name in condition.columns))

    def check(self) -> None:
        if not 0 < len(self.conditions) <= MOST_CONDITIONS:
            raise InputError("A rule needs 1 to %(most)s conditions.", most=MOST_CONDITIONS)
        for condition in self.conditions:
            condition.check()


def quantity(text: str) -> float:
    """A number, or NaN. An ISO date becomes its year plus a fraction, so that it compares with dates and with years."""
    if date := re.fullmatch(r"(\d{4})-(0[1-9]|1[0-2])-([0-3]\d)", text.strip()):
        year, month, day = map(int, date.groups())
        return year + ((month - 1) * 31 + day - 1) / 372
    return float(text.replace(",", ".")) if re.fullmatch(r"[-+]?\d+([.,]\d+)?", text.strip()) else math.nan

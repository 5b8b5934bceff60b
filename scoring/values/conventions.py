"""The order of day and month, and the decimal mark, for the columns that leave them open.

The user's answer counts first, then what the table's other columns prove. Otherwise the user is asked.
"""

from collections.abc import Callable, Mapping, Sequence

from scoring.messages import Message
from scoring.reading import Ambiguous, Table
from scoring.values import dates, numbers

ValuesByColumn = Mapping[str, Sequence[str]]


def proven_day_order(columns: ValuesByColumn) -> str:
    return _agreed(dates.day_order_of, columns)


def proven_decimal_mark(columns: ValuesByColumn) -> str:
    return _agreed(numbers.decimal_mark_of, columns)


def settle_day_order(columns: ValuesByColumn, known: str | None) -> str:
    """The day order of these columns of dates, which is "" if none needs one."""
    order = known or proven_day_order(columns)
    for name, values in () if order else columns.items():
        if dates.leaves_order_open(values):
            raise day_order_question(name)
    return order


def day_order_question(column: str) -> Ambiguous:
    return Ambiguous(
        "The dates in the column “%(name)s” could have the day or the month first.",
        option="day_order",
        choices={
            "day-first": Message("Day first, as in 31/12/2024"),
            "month-first": Message("Month first, as in 12/31/2024"),
        },
        name=column,
    )


def settle_decimal_mark(columns: ValuesByColumn, table: Table) -> str:
    """The decimal mark of these columns of numbers, which is "" if none needs one.

    A point is a decimal point, except in the semicolon files of countries that group thousands with it.
    """
    mark = table.options.decimal_mark or proven_decimal_mark(columns)
    may_group_with_point = table.report.details.get("separator") == "semicolon"
    for name, values in () if mark else columns.items():
        doubtful = values if may_group_with_point else [value for value in values if "," in value]
        if numbers.leaves_mark_open(doubtful) and not numbers.decimal_mark_of(values):
            raise Ambiguous(
                "In the column “%(name)s”, a number such as 1,234 or 1.234 could be a fraction or over a thousand.",
                option="decimal_mark",
                choices={"point": Message("A decimal point: 1,234.5"), "comma": Message("A decimal comma: 1.234,5")},
                name=name,
            )
    return mark


def _agreed(proof: Callable[[Sequence[str]], str], columns: ValuesByColumn) -> str:
    proofs = set(map(proof, columns.values())) - {""}
    return proofs.pop() if len(proofs) == 1 else ""

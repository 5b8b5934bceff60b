"""Runs an own rule: whether it can run, which records meet its conditions, and what it says of them."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from scoring.detector import Explanation
from scoring.messages import Message
from scoring.records import quoting
from scoring.records.rules.columns import Columns
from scoring.records.rules.condition import Condition
from scoring.records.rules.date_spans import written_date
from scoring.records.rules.family import Hits
from scoring.records.rules.holding import HOLDS, listed_values
from scoring.records.rules.rule import Rule
from scoring.records.settings import RecordSettings

_QUOTED = ("interval", "formula", "table", "limits")
"""The tests that compute or look up. A reader cannot check them without the record's values."""


def own_hits(rule: Rule, columns: Columns) -> Hits:
    """The records that fail the rule. It is about those that meet all conditions but the last."""
    rows = about = np.arange(len(columns.understood.data))
    for condition in rule.conditions:
        about = rows
        rows = rows[HOLDS[condition.test](condition, columns, rows)] if len(rows) else rows
    hits = Hits(rule, rows, len(about), tuple(rule.columns), Message("%(text)s", text=rule.message))
    offence = rule.conditions[-1]
    if offence.takes not in _QUOTED:
        return hits
    cells = {name: columns.text(name) for name in with_date_parts(offence.columns, columns.settings)}
    listed_for = listed_values(offence, columns) if offence.takes == "table" else None

    def explain(row: int) -> Explanation:
        held = {name: values[codes[row]] for name, (codes, values) in cells.items()}
        quoted = quoting.together([quoting.of_value(name, value) for name, value in held.items()])
        sentences = [hits.reason, Message("This record has %(values)s.", values=quoted)]
        fitting = listed_for(*(held[name] for name in offence.columns[1:])) if listed_for else ()
        proposed = ((offence.column, fitting[0]),) if len(fitting) == 1 else ()
        sentences += [Message("The rule lists %(values)s.", values=quoting.of_value(*each)) for each in proposed]
        return Explanation(hits.fields, Message("%(text)s", text=sentences), proposed)

    return hits._replace(explain=explain)


def with_date_parts(names: Sequence[str], settings: RecordSettings) -> list[str]:
    """These columns, and the other parts of any split date among them."""
    meanings = {settings.column(name).meaning for name in names}
    parts = (each.name for each in settings.shown if each.is_date_part and each.meaning in meanings)
    return list(dict.fromkeys([*names, *parts]))


def obstacle(rule: Rule, settings: RecordSettings) -> Message | None:
    """Why the rule cannot run under these settings."""
    kept = settings.named("variable", "number", "unscored")
    if absent := [name for name in rule.columns if name not in kept]:
        return Message("The source has no column “%(name)s”.", name=absent[0])
    for condition in rule.conditions:
        if not settings.day_order and _depends_on_day_order(condition, settings):
            return Message(
                "In the condition on “%(column)s”, either the day or the month may come first. "
                "Write the date like 2020-12-31.",
                column=condition.column,
            )
    return None


def with_iso_dates(rule: Rule, settings: RecordSettings) -> Rule:
    """Write a date such as 03/04/2020 as ISO, so that it keeps its meaning in a source with another day order."""
    return replace(rule, conditions=tuple(_with_day_order_applied(each, settings) for each in rule.conditions))


def _with_day_order_applied(condition: Condition, settings: RecordSettings) -> Condition:
    if not _depends_on_day_order(condition, settings):
        return condition
    values = (written_date(value, settings.day_order) or value for value in condition.values)
    return replace(condition, values=tuple(values))


def _depends_on_day_order(condition: Condition, settings: RecordSettings) -> bool:
    in_dates = any(column.name == condition.column and column.holds_dates for column in settings.columns)
    names_dates = condition.takes in ("bound", "bounds") or (in_dates and condition.test.endswith("one_of"))
    return names_dates and any(
        written_date(value, "day-first") != written_date(value, "month-first") for value in condition.values
    )
